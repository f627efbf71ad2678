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

/// One piece of evidence about a cluster. Clusters with keys of the same hash are one problem.
struct ProblemKey {
  /// `why` becomes the reason. `detail` is only hashed, and tells keys with one reason apart.
  ProblemKey(std::string why, std::string_view detail);

  /// What people are shown, such as "wrong values in tests/test_kiln.py".
  std::string reason;
  std::uint64_t hash;
  /// A secondary key matches only a key that is not secondary. The caller of the function that
  /// raised an error gets one, since many bugs may lie below one caller.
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

/// The cluster's keys, strongest first.
std::vector<ProblemKey> keys_of(const ClusterSummary& cluster);

}  // namespace faultline
