// The nightly job links clusters that behave alike on trunk, so that they are shown as one problem.
// This file loads the history that it compares, and stores the links.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "model/policy.h"
#include "store/db/connection.h"

namespace faultline {

/// How one job fared at one trunk commit.
struct TrunkCommit {
  /// The rows of the clusters that failed the job at this commit. Empty if it passed.
  std::vector<RowId> clusters;
};

/// Returns the latest `limit` trunk commits at which the job ran, oldest first, leaving out those
/// at which it failed only because of an outage.
std::vector<TrunkCommit> load_trunk_failures(Connection& database, RowId job, std::int64_t limit,
                                             const Policy& policy);

/// Clusters that share a `reason` and a `link` are probably one bug.
struct HistoryLink {
  RowId cluster = 0;
  /// Why the clusters are linked, in words for the user.
  std::string reason;
  /// Tells apart sets of clusters that have the same `reason`. Only its equality matters.
  RowId link = 0;
};

/// Replaces the project's links. A link to a cluster that no longer exists is skipped.
void save_history_links(Connection& database, RowId project, std::span<const HistoryLink> links);
/// Returns the links of the cluster with this public id.
std::vector<HistoryLink> load_history_links(Connection& database, std::uint64_t cluster_id);

}  // namespace faultline
