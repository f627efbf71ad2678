#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/policy.h"
#include "store/clusters/clusters.h"
#include "verdict/traits.h"

namespace faultline {

/// When a cluster appeared, and what its failures have in common.
struct ClusterHistory {
  /// Both times are absent if no stored run has the cluster.
  std::optional<Time> first_seen;
  std::optional<Time> last_seen;
  /// The trunk commits between which the cluster most recently began to fail: the last without it,
  /// and the first with it. Each is empty if it is not known.
  std::string last_good;
  std::string first_bad;
  /// Whether the cluster was seen after a person resolved it. Pull requests do not count, since
  /// their base may be older than the fix.
  bool came_back = false;
  /// The platforms, jobs, labels and test parameters that set its failures apart from passes.
  std::vector<SharedTrait> traits;
};

/// Works out the history from the cluster's latest 2,000 failures. `resolved_at` is absent unless a
/// person has resolved the cluster.
ClusterHistory trace_cluster(Connection& database, const StoredCluster& cluster,
                             std::optional<Time> resolved_at, const Policy& policy);

}  // namespace faultline
