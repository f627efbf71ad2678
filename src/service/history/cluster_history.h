#pragma once

#include <optional>
#include <vector>

#include "model/policy.h"
#include "service/history/breakage.h"
#include "store/clusters/clusters.h"
#include "verdict/traits.h"

namespace faultline {

/// When a cluster appeared, and what its failures have in common.
struct ClusterHistory {
  /// Both times are absent if no stored run has the cluster. If its first runs were pruned,
  /// `first_seen` is the start of their day.
  std::optional<Time> first_seen;
  std::optional<Time> last_seen;
  /// The latest time that the cluster broke trunk. Absent if it never did.
  std::optional<Breakage> breakage;
  /// Whether the cluster was seen after a person resolved it. Pull requests do not count, since
  /// their base may be older than the fix.
  bool came_back = false;
  /// The platforms, jobs, labels and test parameters that set its failures apart from passes.
  std::vector<SharedTrait> traits;
};

/// The traits are those of the cluster's latest 2,000 failures. `resolved_at` is absent unless a
/// person has resolved the cluster.
ClusterHistory trace_cluster(Connection& database, const StoredCluster& cluster,
                             std::optional<Time> resolved_at, const Policy& policy);

}  // namespace faultline
