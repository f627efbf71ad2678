#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "faultline/triage.h"
#include "model/policy.h"
#include "store/history/test_history.h"

namespace faultline {

/// One test's counts and durations in one job on one platform, or over all of them.
struct TestFigures {
  /// The job and the platform are empty in the overall figures.
  std::string job;
  std::string platform;
  /// The count of passes includes those that are inferred.
  std::uint64_t passed = 0;
  std::uint64_t inferred_passes = 0;
  /// The count of failures includes the flakes.
  std::uint64_t failed = 0;
  std::uint64_t flakes = 0;
  std::uint64_t skipped = 0;
  /// How many runs are left out because they may not have run the test. It failed in none of them.
  std::uint64_t undetermined = 0;
  /// Both durations are absent if no result has one.
  Duration median;
  Duration slowest;
  /// These cover every stored run that matches the filter, even those older than the results that
  /// are counted. Both are absent if the test failed in none.
  std::optional<Time> first_failed;
  std::optional<Time> last_failed;

  /// The denominator of the failure and flake rates, which leaves out skips.
  std::uint64_t results() const { return passed + failed; }
};

struct TestSummary {
  TestFigures overall;
  /// Counted over trunk's own latest results, so that busy pull requests cannot crowd them out.
  TestFigures trunk;
  std::vector<TestFigures> jobs;
  /// The clusters of the test's failures, the most frequent first. Their sizes count only this
  /// history.
  std::vector<Cluster> clusters;
  /// The time of the oldest result that is counted. Absent if there is none.
  std::optional<Time> oldest;
  bool has_older_results = false;
};

/// Summarises the latest `limit` results that match the filter.
TestSummary summarise_test(Connection& database, std::span<const StoredTest> tests,
                           const HistoryFilter& filter, std::size_t limit, const Policy& policy);

}  // namespace faultline
