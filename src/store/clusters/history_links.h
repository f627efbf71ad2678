// What the nightly job reads of trunk's history to link clusters, and the links that it stores.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "model/policy.h"
#include "store/db/connection.h"

namespace faultline {

struct TrunkCommit {
  std::string sha;
  /// The rows of the clusters that failed the job there.
  std::vector<RowId> clusters;
};

/// The latest `limit` trunk commits at which the job passed or failed other than in an outage,
/// oldest first.
std::vector<TrunkCommit> load_trunk_failures(Connection& database, RowId job, std::int64_t limit,
                                             const Policy& policy);

/// Clusters that share a `reason` and a `link` are probably one bug.
struct HistoryLink {
  RowId cluster = 0;
  std::string reason;
  RowId link = 0;
};

/// Replaces the project's links. Those of a cluster that no longer exists are dropped.
void save_history_links(Connection& database, RowId project, std::span<const HistoryLink> links);
std::vector<HistoryLink> load_history_links(Connection& database, std::uint64_t cluster_id);

}  // namespace faultline
