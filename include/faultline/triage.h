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
  /// Inferred ones included.
  std::size_t failures = 0;
  std::size_t inferred = 0;

  bool operator==(const Cluster&) const = default;
};

/// Signs the logs' failures, clusters them all together, and gives each failed log its cause.
/// Returns the clusters, largest first. Nothing depends on the order of the logs.
std::vector<Cluster> triage(std::span<LogReport> logs, const Rules& rules = {});

}  // namespace faultline
