#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/policy.h"
#include "store/clusters/clusters.h"
#include "verdict/traits.h"

namespace faultline {

struct ClusterHistory {
  std::optional<Time> first_seen;
  std::optional<Time> last_seen;
  /// Around its latest unbroken stretch on trunk; empty where that is not known.
  std::string last_good;
  std::string first_bad;
  /// It was seen after it was resolved, outside pull requests, whose base may be old.
  bool came_back = false;
  std::vector<SharedTrait> traits;
};

/// From its latest 2,000 failures.
ClusterHistory trace_cluster(Connection& database, const StoredCluster& cluster,
                             std::optional<Time> resolved_at, const Policy& policy);

}  // namespace faultline
