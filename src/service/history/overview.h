#pragma once

#include <cstdint>
#include <vector>

#include "faultline/triage.h"
#include "model/policy.h"
#include "store/clusters/reach.h"

namespace faultline {

/// What a maintainer looks at first.
struct Overview {
  struct Item {
    StoredCluster cluster;
    Reach reach;
  };

  /// How many runs show the present state of trunk, and how many of those failed.
  std::size_t trunk_runs = 0;
  std::size_t trunk_runs_failed = 0;
  /// In those runs; the most failures there first.
  std::vector<Item> broken;
  /// The same failures as problems, the largest first. Each has its first few clusters.
  std::vector<std::pair<Problem, std::vector<Item>>> problems;
  /// First seen within the filter's time, or else in the week before the newest run; latest first.
  std::vector<Item> recent;
  std::vector<Item> largest;
};

/// Each list has at most `limit` items. A branch in the filter stands in for trunk.
Overview make_overview(Connection& database, const RunFilter& filter, std::size_t limit,
                       Policy policy);

}  // namespace faultline
