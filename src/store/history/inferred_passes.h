// Many runners name only the tests that failed, as pytest does without -v. A failure rate over the
// runs that name a test would then always be 100%, so its passes are inferred from the other runs.
//
// An inferred pass is a guess for people to read. Verdicts and quarantine must not use it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "store/db/connection.h"

namespace faultline {

/// A run's place in a history: its time, and then its id.
using RunPosition = std::pair<Time, RowId>;

/// What a run's totals say about the tests that it ran.
struct RunTotals {
  RunPosition position;
  RowId job = 0;
  /// 0 if the run names no commit.
  RowId commit = 0;
  /// The job's full name without its platform, which is the same for one shard on every platform.
  std::string shard;
  std::string formats;
  std::uint64_t passed = 0;
  /// Bounds on the number of tests that ran. They differ because a test with an error may also be
  /// counted as passed or failed. Skipped tests did not run.
  std::uint64_t fewest_tests = 0;
  std::uint64_t most_tests = 0;
  /// Whether the run has an outcome and totals, was not cut short, and shows all its failures.
  bool is_whole = false;
};

RunTotals load_run_totals(Connection& database, RowId run);

/// Whether the run names its passed tests, so that a test which it does not name did not run. It
/// must name half of them: a list of the slowest tests names a few, and a test that ran in two
/// environments is stored once.
bool names_its_passes(Connection& database, const RunTotals& run);

/// Decides whether a run that does not name a test passed it, by comparing the run with the nearest
/// runs of its job in which the test failed.
class PassInference {
 public:
  enum class Result : std::uint8_t {
    passed,
    /// The run was cut short or ran fewer tests, so the test may not have been among them.
    undetermined,
    /// The test is not this run's to report: the run names its passes, or another shard or another
    /// part of the try has the test.
    unrelated,
  };

  /// `tests` holds one test, or the variants of one.
  PassInference(Connection& database, std::span<const RowId> tests);

  /// The jobs that the test has failed in, and the same jobs on other platforms.
  std::vector<RowId> jobs() const;

  /// `run` must be of one of `jobs()`, be the first part of its try, and not name the test.
  Result infer(RowId run) const;

 private:
  /// The runs of one job in which the test failed.
  struct FailedRuns {
    /// Oldest first, and never empty.
    std::vector<RunTotals> runs;
    /// Whether the suite grew at the first of the runs, so that the test may have been new.
    bool may_have_been_added = false;
    /// Whether the suite shrank after the last, so that the test may have been removed or skipped.
    bool may_have_been_removed = false;
  };

  void add_other_platforms();
  bool is_reported_by_another_part(RowId run) const;

  Connection& database_;
  std::set<RowId> failed_runs_;
  std::map<RowId, FailedRuns> failures_by_job_;
  /// For each of `jobs()`, the job whose failures it is compared with: itself, if it has any.
  std::map<RowId, RowId> compared_job_;
};

}  // namespace faultline
