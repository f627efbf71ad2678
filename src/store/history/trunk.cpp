#include "store/history/trunk.h"

#include <fmt/core.h>

namespace faultline {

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
