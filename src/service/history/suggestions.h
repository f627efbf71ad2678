// Suggests which tests to quarantine and which to release, from their recent results.
#pragma once

#include <string>
#include <vector>

#include "model/policy.h"
#include "model/quarantine.h"
#include "quarantine/pytorch.h"
#include "store/history/flakes.h"

namespace faultline {

struct Suggestion {
  /// The quarantine to make or, if it has an id, to release. Its `reason` says why.
  Quarantine quarantine;
  /// The title and the public id of the cluster of the test's latest flake. They are empty and 0
  /// for a release.
  std::string cause;
  std::uint64_t cluster = 0;
};

struct FlakyTest {
  RecentFlake latest;
  std::uint64_t flakes = 0;
};
/// Returns the tests that flaked within the policy's flake window, the most frequent first.
std::vector<FlakyTest> list_flaky_tests(Connection& database, const std::string& project,
                                        const Policy& policy);

/// Suggests the tests that have flaked as often as the policy requires, at least once on trunk.
/// Flakes on a platform where the test is already quarantined do not count.
std::vector<Suggestion> suggest_quarantines(Connection& database, const std::string& project,
                                            const Policy& policy);
/// Suggests the quarantines whose test has passed as often as the policy requires, and never
/// failed, within the policy's release window.
std::vector<Suggestion> suggest_releases(Connection& database, const std::string& project,
                                         const Policy& policy);

/// Drafts GitHub issues, in the form that PyTorch disables tests with, for suggested quarantines.
std::vector<IssueDraft> draft_issues(const std::vector<Suggestion>& suggestions);

}  // namespace faultline
