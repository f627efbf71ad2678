#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/clusters/clusters.h"

namespace faultline {

/// How far a cluster has spread: the tests, jobs and days in which it has failures.
struct Reach {
  using Counts = std::map<std::string, std::uint64_t, std::less<>>;

  std::uint64_t failures = 0;
  /// How many of the failures were placed by a cut or missing message.
  std::uint64_t inferred = 0;
  /// The number of failures for each test's name, and for each job's.
  Counts tests;
  Counts jobs;
  /// Oldest first.
  std::vector<DailyCount> days;
  std::optional<Time> last_seen;
  /// True if not every failure was read, so that `tests` and `jobs` are lower bounds.
  bool is_sample = false;
  /// True if `days` and `last_seen` are lower bounds too.
  bool has_sampled_days = false;
  /// True if so are `failures` and `inferred`.
  bool has_sampled_totals = false;

  /// Counts one failure. `test` and `job` may be empty.
  void add(Time at, std::string_view test, std::string_view job, bool is_inferred);
};

/// How much of a cluster to read, starting from its newest messages.
struct ReachLimits {
  static constexpr std::int64_t none = std::numeric_limits<std::int64_t>::max();

  std::uint64_t failures = 20'000;
  /// The messages whose stored counts give the days, if the filter names at most a project.
  std::int64_t messages = none;
};

/// Returns the cluster's reach among the runs that match the filter.
Reach load_reach(Connection& database, const StoredCluster& cluster, const RunFilter& filter,
                 const ReachLimits& limits = {});

/// The reach of every cluster among the latest runs that match a filter and have failures.
struct LatestReaches {
  static constexpr std::size_t max_runs = 1000;
  /// No further run is read once there are this many failures.
  static constexpr std::uint64_t max_failures = 100'000;

  /// By the cluster's public id.
  std::map<std::uint64_t, Reach> by_cluster;
  /// True if older runs match too.
  bool is_sample = false;
};
LatestReaches load_latest_reaches(Connection& database, const RunFilter& filter);

}  // namespace faultline
