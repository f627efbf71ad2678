#pragma once

#include <vector>

#include "faultline/report.h"

namespace faultline {

/// The failures of two logs that were clustered together. They point into the logs.
struct Comparison {
  /// Of the newer log. A test that fails with another error is new.
  std::vector<const Failure*> added;
  std::vector<const Failure*> unchanged;
  /// Of the older log.
  std::vector<const Failure*> fixed;
  /// The newer log does not show that it got as far as these.
  std::vector<const Failure*> not_run;
};

/// Failures that passed on a retry are left out.
Comparison compare(const LogReport& older, const LogReport& newer);

}  // namespace faultline
