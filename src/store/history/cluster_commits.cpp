#include "store/history/cluster_commits.h"

#include <fmt/core.h>

#include "store/history/trunk.h"

namespace faultline {

std::vector<FailedCommit> load_failed_commits(Connection& database, RowId cluster,
                                              const Policy& policy) {
  // With min() as the only aggregate, SQLite takes the other columns from the row that has the
  // minimum. So a job's example is a flake only if all its failures are.
  static const std::string sql = fmt::format(R"(
      SELECT k.trunk_order, k.id, k.sha, r.job_id, f.test_id, r.file,
        min(f.flaky OR EXISTS (SELECT 1 FROM flakes WHERE run_id = r.id AND ordinal = f.ordinal))
      FROM signatures s
      CROSS JOIN messages m ON m.signature_id = s.id
      CROSS JOIN failures f ON f.basis_id = m.id
      CROSS JOIN runs r ON r.id = f.run_id
      CROSS JOIN commits k ON k.id = r.commit_id
      WHERE s.cluster_id = ?2 AND {}
      GROUP BY k.trunk_order, k.id, r.job_id ORDER BY k.trunk_order DESC, k.id DESC)",
                                             on_trunk);
  const std::string trunk = trunk_list(policy);
  std::vector<FailedCommit> commits;
  for (Rows row = database.query(sql, {trunk, cluster}); row.next();) {
    const TrunkPosition position{row.time(), row.integer()};
    const std::string_view sha = row.bytes();
    if (commits.empty() || commits.back().position.commit != position.commit) {
      commits.push_back({position, std::string(sha)});
    }
    FailedCommit& commit = commits.back();
    const RowId job = row.integer();
    commit.jobs[job] = {row.integer(), row.text()};
    commit.is_flake = row.flag() && commit.is_flake;
  }
  return commits;
}

std::optional<TrunkPosition> latest_partly_pruned_commit(Connection& database, RowId commit) {
  constexpr std::string_view sql = R"(
      SELECT k.trunk_order, k.id
      FROM (SELECT project_id, (SELECT min(at) FROM runs WHERE project_id = own.project_id) AS at
            FROM commits own WHERE id = ?) oldest
      CROSS JOIN commits k ON k.project_id = oldest.project_id AND k.trunk_order < oldest.at
      WHERE coalesce(k.earliest_start, k.first_arrival) < oldest.at
      ORDER BY k.trunk_order DESC, k.id DESC LIMIT 1)";
  Rows row = database.query(sql, {commit});
  if (!row.next()) return std::nullopt;
  return TrunkPosition{row.time(), row.integer()};
}

std::uint64_t count_trunk_commits_between(Connection& database, TrunkPosition after,
                                          TrunkPosition before, const Policy& policy) {
  static const std::string sql = fmt::format(R"(
      SELECT count(*) FROM commits k
      WHERE k.project_id = (SELECT project_id FROM commits WHERE id = ?5)
        AND (k.trunk_order, k.id) > (?2, ?3) AND (k.trunk_order, k.id) < (?4, ?5)
        AND EXISTS (SELECT 1 FROM runs r INDEXED BY runs_by_commit
                    WHERE r.commit_id = k.id AND {}))",
                                             on_trunk);
  return database
      .integer(sql, {trunk_list(policy), after.time, after.commit, before.time, before.commit})
      .value();
}

TrunkPosition position_of_commit(Connection& database, RowId commit) {
  Rows row = database.query("SELECT trunk_order FROM commits WHERE id = ?", {commit});
  row.next();
  return {row.time(), commit};
}

std::uint64_t public_id_of_cluster(Connection& database, RowId cluster) {
  return database.integer("SELECT public_id FROM clusters WHERE id = ?", {cluster}).value();
}

}  // namespace faultline
