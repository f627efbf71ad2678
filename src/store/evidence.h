// What verdicts are made from.
#pragma once

#include <optional>
#include <vector>

#include "model/job_results.h"
#include "model/policy.h"
#include "store/connection.h"
#include "store/runs.h"

namespace faultline {

/// A place in trunk order.
struct TrunkPosition {
  Time time;
  RowId commit = INT64_MAX;
};

JobRun load_job_run(Connection& database, RowId id);
/// The runs of the job at the commit of `run`, or only that run if it names none.
JobResults load_job_results(Connection& database, const RunHeading& run);
/// Only the runs on trunk.
JobResults load_trunk_results(Connection& database, RowId job, RowId commit, const Policy& policy);

std::optional<TrunkPosition> find_commit(Connection& database, RowId job, std::string_view sha);
/// The commits up to `last` at which the job ran on trunk, latest first.
std::vector<RowId> trunk_commits(Connection& database, RowId job, TrunkPosition last,
                                 std::int64_t limit, const Policy& policy);
/// One of the job's runs on trunk, other than `run` and those at its commit if it is on trunk.
std::optional<RowId> other_trunk_run(Connection& database, const RunHeading& run,
                                     const Policy& policy);

/// The run, and the other parts and attempts that have its job's name, commit and pull request.
std::vector<RowId> runs_beside(Connection& database, RowId run);

/// How many tests a run's totals count.
struct TestCount {
  RowId run = 0;
  /// Only the job, attempt, pull request and branch.
  RunFields fields;
  bool has_passed = false;
  std::uint64_t tests = 0;
  /// Nothing in its log shows that it stopped early.
  bool is_whole = false;
};
/// Those of a job's runs at a commit: either of its XML reports, or of its other logs.
std::vector<TestCount> load_test_counts(Connection& database, RowId job, RowId commit, bool of_xml);

/// The tests of a run's failures, by ordinal.
std::vector<TestId> load_failed_tests(Connection& database, RowId run);

}  // namespace faultline
