#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "store/clusters/clusters.h"

namespace faultline {

/// How far a cluster has spread: the tests, jobs and days in which it has failures.
struct Reach {
  using Counts = std::map<std::string, std::uint64_t, std::less<>>;

  std::uint64_t failures = 0;
  /// The number of failures for each test's name, and for each job's.
  Counts tests;
  Counts jobs;
  std::vector<DailyCount> days;
  std::optional<Time> last_seen;
  /// True for a very large cluster, whose `tests` and `jobs` count only the failures of its newest
  /// messages.
  bool is_sample = false;
};

/// Returns the cluster's reach among the runs that match the filter.
Reach load_reach(Connection& database, const StoredCluster& cluster, const RunFilter& filter);

}  // namespace faultline
