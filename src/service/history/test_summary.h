#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "faultline/triage.h"
#include "model/policy.h"
#include "store/runs/tests.h"

namespace faultline {

/// One test's counts and durations in one job on one platform, or over all of them.
struct TestFigures {
  /// The job and the platform are empty in the overall figures.
  std::string job;
  std::string platform;
  std::uint64_t passed = 0;
  /// The count of failures includes the flakes.
  std::uint64_t failed = 0;
  std::uint64_t flakes = 0;
  std::uint64_t skipped = 0;
  /// Both durations are absent if no result has one.
  Duration median;
  Duration slowest;

  /// The denominator of the failure and flake rates, which leaves out skips.
  std::uint64_t results() const { return passed + failed; }
};

struct TestSummary {
  TestFigures overall;
  std::vector<TestFigures> jobs;
  /// The clusters of the test's failures, the most frequent first. Their sizes count only this
  /// history.
  std::vector<Cluster> clusters;
};

TestSummary summarise_test(std::span<const HistoryItem> history, const Policy& policy);

}  // namespace faultline
