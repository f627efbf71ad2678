#pragma once

#include <string>
#include <vector>

#include "model/policy.h"
#include "model/quarantine.h"
#include "quarantine/pytorch.h"
#include "store/history/flakes.h"

namespace faultline {

struct Suggestion {
  /// To make, or with an id, to release. Its `reason` says why.
  Quarantine quarantine;
  /// The title of its most recent flake's cluster.
  std::string cause;
  std::uint64_t cluster = 0;
};

struct FlakyTest {
  RecentFlake latest;
  std::uint64_t flakes = 0;
};
/// Those that have flaked within the policy's window; the most often first.
std::vector<FlakyTest> list_flaky_tests(Connection& database, const std::string& project,
                                        const Policy& policy);

/// Tests that have flaked often enough, at least once on trunk, on platforms where they are free.
std::vector<Suggestion> suggest_quarantines(Connection& database, const std::string& project,
                                            const Policy& policy);
/// Quarantines whose test has lately passed often enough and never failed.
std::vector<Suggestion> suggest_releases(Connection& database, const std::string& project,
                                         const Policy& policy);

/// PyTorch's issues for the suggested quarantines.
std::vector<IssueDraft> draft_issues(const std::vector<Suggestion>& suggestions);

}  // namespace faultline
