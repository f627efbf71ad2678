#include "store/history/flakes.h"

#include <fmt/core.h>

#include "store/runs/messages.h"

namespace faultline {

bool may_hold_flake(Connection& database, RowId run) {
  constexpr std::string_view sql = R"(
      SELECT 1 FROM runs own
      WHERE own.id = ? AND (own.failure_count > 0 OR EXISTS (
        SELECT 1 FROM runs r INDEXED BY runs_by_commit
        WHERE r.commit_id = own.commit_id AND r.job = own.job AND r.failure_count > 0)))";
  return database.integer(sql, {run}).has_value();
}

void save_flakes(Connection& database, std::span<const JobRun> runs,
                 std::span<const Flake> flakes) {
  for (const JobRun& run : runs) {
    database.execute("DELETE FROM flakes WHERE run_id = ?", {run.id});
  }
  for (const Flake& flake : flakes) {
    database.execute("INSERT INTO flakes SELECT id, ?, ?, at, ? FROM runs WHERE id = ?",
                     {flake.ordinal, flake.test, flake.passed_run, flake.run});
  }
}

std::optional<Flake> find_flake(Connection& database, Symptom symptom, Time since, Time until,
                                const std::function<bool(const Flake&)>& accept) {
  static const std::string sql = fmt::format(R"(
      SELECT x.run_id, x.ordinal, x.test_id, x.passed_run_id
      FROM flakes x INDEXED BY flakes_by_test
      CROSS JOIN failures f ON f.run_id = x.run_id AND f.ordinal = x.ordinal {}
      WHERE x.test_id = ? AND x.at BETWEEN ? AND ? AND +c.public_id = ?
      ORDER BY x.at DESC)",
                                             cluster_of_failure);
  for (Rows row = database.query(sql, {symptom.test, since, until, symptom.cluster}); row.next();) {
    const Flake flake{row.integer(), row.integer(), row.integer(), row.integer()};
    if (accept(flake)) return flake;
  }
  return std::nullopt;
}

std::vector<RecentFlake> recent_flakes(Connection& database, const std::string& project,
                                       Time since) {
  static const std::string sql = fmt::format(R"(
      SELECT x.run_id, t.name, c.public_id, c.title, x.at
      FROM flakes x INDEXED BY flakes_by_time
      CROSS JOIN tests t ON t.id = x.test_id
      CROSS JOIN failures f ON f.run_id = x.run_id AND f.ordinal = x.ordinal {}
      WHERE x.at >= ? AND f.counted AND t.project_id = (SELECT id FROM projects WHERE name = ?)
      ORDER BY x.at)",
                                             cluster_of_failure);
  std::vector<RecentFlake> flakes;
  for (Rows row = database.query(sql, {since, project}); row.next();) {
    flakes.push_back({row.integer(), row.text(), row.unsigned_integer(), row.text(), row.time()});
  }
  return flakes;
}

}  // namespace faultline
