#include "store/jobs.h"

#include "normalise/signature.h"

namespace faultline {

std::optional<RowId> find_job(Connection& database, const RunFields& fields, std::string_view key) {
  if (key.empty()) return std::nullopt;
  return database.integer(
      R"(
      SELECT j.id
      FROM jobs j
      JOIN projects p ON p.id = j.project_id
      WHERE p.name = ? AND j.key = ? AND j.platform = ?)",
      {fields.project, key, fields.platform});
}

std::vector<RowId> list_jobs(Connection& database, RowId project) {
  return read_ids(
      database.query("SELECT id FROM jobs WHERE project_id = ? AND key != ''", {project}));
}

std::vector<RowId> recent_passing_runs(Connection& database, RowId job, std::size_t limit) {
  constexpr std::string_view sql = R"(
      SELECT id
      FROM runs
      WHERE job_id = ? AND outcome = 'passed'
      ORDER BY at DESC, id DESC LIMIT ?)";
  return read_ids(database.query(sql, {job, limit}));
}

std::vector<RowId> runs_with_candidates(Connection& database, RowId job, RowId after,
                                        std::size_t limit) {
  return read_ids(database.query(
      R"(
      SELECT r.id
      FROM runs r
      CROSS JOIN failures f ON f.run_id = r.id AND f.ordinal = r.cause
      WHERE r.job_id = ? AND r.outcome = 'failed' AND r.id > ? AND f.test_id IS NULL AND
        EXISTS (SELECT 1 FROM candidates WHERE run_id = r.id AND ordinal = 1)
      ORDER BY r.id LIMIT ?)",
      {job, after, limit}));
}

std::optional<std::string> load_noise(Connection& database, RowId job, RowId newest_run) {
  Rows row = database.query(
      "SELECT sketches FROM noise WHERE job_id = ? AND newest_run_id = ? AND version = ?",
      {job, newest_run, signature_version});
  return row.next() ? std::optional(row.text()) : std::nullopt;
}

void save_noise(Connection& database, RowId job, RowId newest_run, std::string_view sketches) {
  database.execute("REPLACE INTO noise VALUES (?, ?, ?, ?)",
                   {job, newest_run, signature_version, Blob{sketches}});
}

}  // namespace faultline
