// The results of a test, or of all the variants of a parameterised one, from run to run.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "store/runs/tests.h"

namespace faultline {

/// One test, or all the variants of one.
struct TestSelection {
  /// The test's name, or the variants' name without parameters.
  std::string name;
  /// In order of id, and never empty.
  std::vector<StoredTest> tests;
};

/// `name` is a test's name without parameters, or the end of one. Throws Error unless it matches
/// exactly one family.
TestSelection select_family(Connection& database, const std::string& project,
                            std::string_view name);
/// Selects the test that `resolve_test` finds or, if there is none, the family of that name.
TestSelection select_test_or_family(Connection& database, const std::string& project,
                                    std::string_view name);

/// Selects the runs of a history. By default it selects all, and no passes are inferred.
struct HistoryFilter {
  enum class Origin : std::uint8_t { any, trunk, branches, pull_requests };

  RunFilter runs;
  /// A job's name, with or without its shard. Empty for every job.
  std::string job;
  Origin origin = Origin::any;
  /// The result of `trunk_list`. Only `Origin::trunk` needs it.
  std::string trunk;
  /// Whether to add the passes that `PassInference` finds.
  bool infers_passes = false;

  /// Returns the filter as SQL on the runs `r`, which must not outlive it. It uses parameter 1 by
  /// number, so other conditions must be added after it.
  Conditions conditions() const&;
  Conditions conditions() const&& = delete;
};

/// The result of the selected tests in one run: failed if any failed, or else passed if any passed.
struct HistoryItem {
  RunHeading run;
  TestStatus status = TestStatus::passed;
  /// The duration of the first failure, or else the sum over the tests that passed.
  Duration duration;
  /// The first failure with each distinct error, in the log's order.
  std::vector<Failure> failures;
  /// Whether each test that failed here also passed in the same job at the same commit.
  bool is_flake = false;
  /// Whether this is a pass that the run does not name.
  bool is_inferred = false;
};

struct TestHistory {
  struct Counts {
    std::uint64_t passed = 0;
    std::uint64_t failed = 0;
  };

  /// Newest first. A result that several runs of one try report is listed once, with the first.
  Page<HistoryItem> results;
  /// For each test, the results that this page's runs name.
  std::map<RowId, Counts> named;
  /// The runs in this page's period that are left out because they may not have run the test.
  std::vector<RowId> undetermined;
};

/// `tests` must be in order of id.
TestHistory load_test_history(Connection& database, std::span<const StoredTest> tests,
                              const HistoryFilter& filter, const PageRequest& request);

/// When tests failed in one job on one platform.
struct FailurePeriod {
  std::string job;
  std::string platform;
  Time first;
  Time last;
};

/// Returns a period for each full job name and platform that the tests failed in, over all the
/// stored runs that match the filter.
std::vector<FailurePeriod> load_failure_periods(Connection& database,
                                                std::span<const StoredTest> tests,
                                                const HistoryFilter& filter);

}  // namespace faultline
