#pragma once

#include <cstdint>
#include <vector>

#include "faultline/triage.h"
#include "model/policy.h"
#include "store/clusters/reach.h"

namespace faultline {

/// The dashboard's first page: what is broken on trunk, what is new and what is largest.
struct Overview {
  struct Item {
    StoredCluster cluster;
    Reach reach;
  };

  /// The number of runs that show the present state of trunk (each job's latest), and how many of
  /// them failed.
  std::size_t trunk_runs = 0;
  std::size_t trunk_runs_failed = 0;
  /// The clusters that made those trunk runs fail, the one with the most failures in them first.
  std::vector<Item> broken;
  /// The failures of `broken` arranged as problems, largest first, each with its first few
  /// clusters.
  std::vector<std::pair<Problem, std::vector<Item>>> problems;
  /// The clusters that were first seen since the filter's `since`, or by default in the week before
  /// the newest run, newest first.
  std::vector<Item> recent;
  /// The clusters with the most failures among the runs that match the filter.
  std::vector<Item> largest;
};

/// Each list has at most `limit` items. If the filter names a branch, that branch is treated as
/// trunk.
Overview make_overview(Connection& database, const RunFilter& filter, std::size_t limit,
                       Policy policy);

}  // namespace faultline
