#include "store/history/trunk.h"

#include <fmt/core.h>
#include <map>

#include "store/runs/messages.h"

namespace faultline {

std::vector<RowId> latest_trunk_runs(Connection& database, RowId project, const RunFilter& filter,
                                     const Policy& policy) {
  constexpr std::string_view sql = R"(
      SELECT k.trunk_order, k.id, r.job_id, r.id
      FROM commits k CROSS JOIN runs r INDEXED BY runs_by_commit ON r.commit_id = k.id)";
  const std::string trunk = trunk_list(policy);
  Conditions conditions;
  conditions.add(on_trunk, {trunk});
  conditions.add("k.project_id = ?", {project});
  conditions.add(filter.conditions());

  std::optional<Time> newest;
  std::map<RowId, RowId> commit_of_job;
  std::vector<RowId> runs;
  for (Rows row = conditions.query(database, sql, "ORDER BY k.trunk_order DESC, k.id DESC");
       row.next();) {
    const Time time = row.time();
    if (!newest) newest = time;
    if (time < *newest - Policy::retirement) break;
    const RowId commit = row.integer();
    const RowId job = row.integer();
    // The rows come newest first, so the first commit seen for a job is its latest.
    const RowId latest_commit = commit_of_job.emplace(job, commit).first->second;
    if (commit == latest_commit) runs.push_back(row.integer());
  }
  return runs;
}

std::vector<std::pair<std::uint64_t, std::uint64_t>> load_breakages(Connection& database,
                                                                    RowId run) {
  static const std::string sql = fmt::format(R"(
      SELECT c.public_id, sum(f.counted) AS size
      FROM runs r CROSS JOIN failures f ON f.run_id = r.id {}
      WHERE r.id = ? AND r.outcome = 'failed' AND c.id AND NOT f.flaky AND NOT f.tolerated
      GROUP BY c.id ORDER BY size DESC)",
                                             cluster_of_failure);
  std::vector<std::pair<std::uint64_t, std::uint64_t>> clusters;
  for (Rows row = database.query(sql, {run}); row.next();) {
    const std::uint64_t cluster = row.unsigned_integer();
    clusters.emplace_back(cluster, row.unsigned_integer());
  }
  return clusters;
}

std::vector<RowId> recent_trunk_runs_with(Connection& database, std::uint64_t cluster,
                                          const RunHeading& run, const Policy& policy) {
  // The first two limits bound the work for a cluster with very many messages or failures.
  constexpr int max_messages = 200;
  constexpr int max_failures_per_message = 100;
  constexpr int max_runs = 3;
  static const std::string sql =
      fmt::format(R"(
      SELECT r.id FROM runs r
      WHERE r.id IN (
          SELECT f.run_id
          FROM (SELECT m.id FROM clusters c
                CROSS JOIN signatures s ON s.cluster_id = c.id
                CROSS JOIN messages m ON m.signature_id = s.id
                WHERE c.public_id = ?2 AND EXISTS (
                  SELECT 1 FROM daily_counts WHERE message_id = m.id AND day >= ?3 / 86400)
                LIMIT {}) m
          CROSS JOIN failures f INDEXED BY failures_by_basis ON f.basis_id = m.id
          WHERE f.run_id >= (SELECT coalesce(min(run_id), 0) FROM (
            SELECT run_id FROM failures WHERE basis_id = m.id ORDER BY run_id DESC LIMIT {})))
        AND {} AND r.outcome = 'failed' AND r.at >= ?3 AND (r.at, r.id) < (?4, ?5)
        AND r.commit_id IS NOT ?6
      ORDER BY r.at DESC, r.id DESC LIMIT {})",
                  max_messages, max_failures_per_message, on_trunk, max_runs);
  return read_ids(database.query(sql, {trunk_list(policy), cluster, run.at - policy.flake_window,
                                       run.at, run.id, run.commit_row.value_or(0)}));
}

std::optional<Time> earlier_trunk_sighting(Connection& database, RowId cluster, RowId run,
                                           Time recent, const Policy& policy) {
  static const std::string sql = fmt::format(R"(
      SELECT (SELECT r.at FROM failures f CROSS JOIN runs r ON r.id = f.run_id
              WHERE f.basis_id = m.id AND f.run_id < ?3 AND r.outcome = 'failed' AND {}
              ORDER BY f.run_id DESC)
      FROM (SELECT m.id FROM signatures s CROSS JOIN messages m ON m.signature_id = s.id
            WHERE s.cluster_id = ?2 ORDER BY m.id DESC) m)",
                                             on_trunk);
  std::optional<Time> latest;
  for (Rows row = database.query(sql, {trunk_list(policy), cluster, run});
       latest < recent && row.next();) {
    latest = std::max(latest, row.optional_time());
  }
  return latest;
}

}  // namespace faultline
