#pragma once

#include "store/clusters/clusters.h"

namespace faultline {

/// Returns the clusters that have a failure which matches the filter, and none at all before the
/// filter's `since`, which must be set. The newest come first. Nothing older than `since` is read,
/// apart from one count for each cluster that proves to be old.
Page<StoredCluster> list_new_clusters(Connection& database, const RunFilter& filter,
                                      const PageRequest& request,
                                      const ClusterTest& is_wanted = {});

}  // namespace faultline
