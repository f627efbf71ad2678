// The evidence that two clusters are probably one bug.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "faultline/report.h"

namespace faultline {

/// Clusters that have a key with the same hash are one problem.
struct ProblemKey {
  /// `detail` tells it from other keys with the same reason.
  ProblemKey(std::string why, std::string_view detail);

  std::string reason;
  std::uint64_t hash;
  /// It joins only a cluster for which it is not secondary. A function's callers have such keys,
  /// since many bugs may lie below one caller.
  bool is_secondary = false;
};

/// What the keys of one cluster are made from.
struct ClusterSummary {
  /// The failure with the most complete message.
  Failure example;
  std::size_t failures = 0;
  /// How many of its failures each test suite has.
  std::map<std::string, std::size_t, std::less<>> suites;
  /// The first few of its tests in alphabetical order, without their parameters.
  std::set<std::string, std::less<>> tests;

  void add(const Failure& failure);
  bool is_raised_outside_tests() const;
};

/// The strongest first.
std::vector<ProblemKey> keys_of(const ClusterSummary& cluster);

}  // namespace faultline
