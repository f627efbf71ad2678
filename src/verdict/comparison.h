#pragma once

#include <vector>

#include "faultline/report.h"

namespace faultline {

/// How the failures of two logs differ. The pointers are into the logs.
struct Comparison {
  /// The newer log's failures that the older lacks, including a test that now has another error.
  std::vector<const Failure*> added;
  /// The newer log's failures that the older has too.
  std::vector<const Failure*> unchanged;
  /// The older log's failures that have passed in the newer.
  std::vector<const Failure*> fixed;
  /// The older log's failures that the newer log does not show it got as far as.
  std::vector<const Failure*> not_run;
};

/// Compares two logs that were clustered together. Failures that passed on a retry are left out.
Comparison compare(const LogReport& older, const LogReport& newer);

}  // namespace faultline
