#include "store/runs/jobs.h"

#include "normalise/signature.h"
#include "store/history/trunk.h"

namespace faultline {
namespace {

/// Stored noise is only a cache. That of another version is ignored, and learnt again.
constexpr int noise_format = 1;
constexpr int noise_version = 1000 * noise_format + signature_version;

}  // namespace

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

bool has_job(Connection& database, RowId job) {
  return database.integer("SELECT 1 FROM jobs WHERE id = ?", {job}).has_value();
}

void remove_job_if_unused(Connection& database, RowId job) {
  if (database.integer("SELECT 1 FROM runs WHERE job_id = ?", {job})) return;
  database.execute("DELETE FROM noise WHERE job_id = ?", {job});
  database.execute("DELETE FROM jobs WHERE id = ?", {job});
}

bool has_run_on_trunk(Connection& database, RowId job, const Policy& policy) {
  constexpr std::string_view sql =
      "SELECT 1 FROM runs INDEXED BY runs_by_branch WHERE job_id = ? AND branch = ? AND pr IS NULL";
  return std::ranges::any_of(policy.trunk, [&](const std::string& branch) {
    return database.integer(sql, {job, branch}).has_value();
  });
}

std::vector<RowId> recent_passing_runs(Connection& database, RowId job, std::size_t limit,
                                       const Policy& policy) {
  static const std::string sql = concat({R"(
      SELECT id FROM runs r INDEXED BY runs_by_job
      WHERE job_id = ?2 AND outcome = 'passed' AND id NOT IN untrusted_runs AND (NOT ?3 OR ()",
                                         on_trunk, R"())
      ORDER BY at DESC, id DESC LIMIT ?4)"});
  return read_ids(database.query(
      sql, {trunk_list(policy), job, has_run_on_trunk(database, job, policy), limit}));
}

std::vector<RowId> runs_with_other_errors(Connection& database, RowId job, RowId after,
                                          std::size_t limit) {
  return read_ids(database.query(
      R"(
      SELECT r.id
      FROM runs r
      WHERE r.job_id = ? AND r.outcome = 'failed' AND r.id > ? AND (
        EXISTS (SELECT 1 FROM unlisted_errors WHERE run_id = r.id) OR
        EXISTS (SELECT 1 FROM failures
                WHERE run_id = r.id AND ordinal = r.failure_count - 1 AND test_id IS NULL))
      ORDER BY r.id LIMIT ?)",
      {job, after, limit}));
}

std::optional<std::string> load_noise(Connection& database, RowId job, RowId newest_run) {
  Rows row = database.query(
      "SELECT sketches FROM noise WHERE job_id = ? AND newest_run_id = ? AND version = ?",
      {job, newest_run, noise_version});
  return row.next() ? std::optional(row.text()) : std::nullopt;
}

void save_noise(Connection& database, RowId job, RowId newest_run, std::string_view sketches) {
  database.execute("REPLACE INTO noise VALUES (?, ?, ?, ?)",
                   {job, newest_run, noise_version, Blob{sketches}});
}

}  // namespace faultline
