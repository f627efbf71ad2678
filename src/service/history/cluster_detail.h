// What is shown of one cluster.
#pragma once

#include <cstdint>
#include <vector>

#include "store/clusters/decisions.h"
#include "store/db/page.h"

namespace faultline {

/// A cluster, what people have said of it, and one page of its failures.
struct ClusterDetail {
  struct Example {
    RunHeading run;
    Failure failure;
  };

  StoredCluster stored;
  ClusterNotes notes;
  std::vector<DailyCount> days;
  Page<Example> examples;
};

/// The cluster with this id, or the one that it was merged into. Throws Error if there is none.
ClusterDetail load_cluster_detail(Connection& database, std::uint64_t id,
                                  const PageRequest& request);

}  // namespace faultline
