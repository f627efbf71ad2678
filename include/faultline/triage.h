#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "faultline/report.h"
#include "faultline/rules.h"

namespace faultline {

/// Failures with one cause.
struct Cluster {
  std::uint64_t id = 0;
  std::string title;
  /// How many failures the cluster has, inferred ones included.
  std::size_t failures = 0;
  /// How many of the failures have Failure::inferred set.
  std::size_t inferred = 0;

  bool operator==(const Cluster&) const = default;
};

/// Clusters that are probably one bug. A problem is for people to read, and never excuses a
/// failure.
struct Problem {
  /// The id of the problem's first cluster.
  std::uint64_t id = 0;
  /// The first cluster's title, with "…" for a part that varies between the clusters.
  std::string title;
  std::size_t failures = 0;
  /// The ids of its clusters: any that holds a log's cause first, then the largest.
  std::vector<std::uint64_t> clusters;
  /// The "file:line" to open first, or empty.
  std::string place;
  /// Why its clusters were joined, such as "wrong values in tests/test_kiln.py". Empty if it has
  /// only one cluster.
  std::vector<std::string> reasons;

  bool operator==(const Problem&) const = default;
};

/// Gives the logs' failures their signatures, clusters them all together, and gives each failed log
/// its cause. Returns the clusters, largest first. Nothing depends on the order of the logs.
std::vector<Cluster> triage(std::span<LogReport> logs, const Rules& rules = {});

/// Joins the clusters of logs that were triaged together, and sets each failure's `problem`.
/// Returns the problems: those that hold a log's cause first, then the largest.
std::vector<Problem> find_problems(std::span<LogReport> logs);

}  // namespace faultline
