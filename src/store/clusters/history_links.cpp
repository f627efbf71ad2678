#include "store/clusters/history_links.h"

#include <fmt/core.h>

#include <algorithm>

#include "store/history/evidence.h"
#include "store/history/trunk.h"
#include "store/runs/messages.h"

namespace faultline {

std::vector<TrunkCommit> load_trunk_failures(Connection& database, RowId job, std::int64_t limit,
                                             const Policy& policy) {
  static const std::string sql = fmt::format(R"(
      SELECT DISTINCT c.id, f.kind = 'infrastructure'
      FROM runs r INDEXED BY runs_by_commit CROSS JOIN failures f ON f.run_id = r.id {}
      WHERE r.commit_id = ?2 AND r.job_id = ?3 AND r.outcome = 'failed' AND {}
        AND c.id AND NOT f.flaky AND NOT f.tolerated)",
                                             cluster_of_failure, on_trunk);
  const std::string trunk = trunk_list(policy);
  std::vector<RowId> rows = trunk_commits(database, job, {Time::max()}, limit, policy);
  std::ranges::reverse(rows);
  std::vector<TrunkCommit> commits;
  for (const RowId commit : rows) {
    std::vector<RowId> clusters;
    bool met_outage = false;
    for (Rows row = database.query(sql, {trunk, commit, job}); row.next();) {
      const RowId cluster = row.integer();
      if (row.flag()) {
        met_outage = true;
      } else {
        clusters.push_back(cluster);
      }
    }
    if (met_outage && clusters.empty()) continue;
    commits.push_back({std::move(clusters)});
  }
  return commits;
}

void save_history_links(Connection& database, RowId project, std::span<const HistoryLink> links) {
  database.execute(
      R"(
      DELETE FROM history_links
      WHERE (SELECT project_id FROM clusters WHERE id = cluster_id) = ?)",
      {project});
  for (const auto& [cluster, reason, link] : links) {
    database.execute(
        "INSERT OR IGNORE INTO history_links SELECT id, ?, ? FROM clusters WHERE id = ?",
        {reason, link, cluster});
  }
}

std::vector<HistoryLink> load_history_links(Connection& database, std::uint64_t cluster_id) {
  constexpr std::string_view sql = R"(
      SELECT c.id, l.reason, l.link
      FROM clusters c CROSS JOIN history_links l ON l.cluster_id = c.id
      WHERE c.public_id = ?)";
  std::vector<HistoryLink> links;
  for (Rows row = database.query(sql, {cluster_id}); row.next();) {
    links.push_back({row.integer(), row.text(), row.integer()});
  }
  return links;
}

}  // namespace faultline
