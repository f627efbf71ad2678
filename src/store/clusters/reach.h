#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "store/clusters/clusters.h"

namespace faultline {

/// How far a cluster has spread.
struct Reach {
  using Counts = std::map<std::string, std::uint64_t, std::less<>>;

  std::uint64_t failures = 0;
  /// Failures by name.
  Counts tests;
  Counts jobs;
  std::vector<DailyCount> days;
  std::optional<Time> last_seen;
  /// `tests` and `jobs` are from only the failures of its latest messages.
  bool is_sample = false;
};

/// Among the runs that pass the filter.
Reach load_reach(Connection& database, const StoredCluster& cluster, const RunFilter& filter);

}  // namespace faultline
