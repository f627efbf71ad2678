// Loads the stored results that verdicts are based on.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "model/job_run.h"
#include "model/policy.h"
#include "store/db/connection.h"
#include "store/runs/commits.h"
#include "store/runs/runs.h"

namespace faultline {

/// LogReport::partial as an SQL condition on the runs `r`.
constexpr std::string_view is_partial_run =
    "(r.unshown > 0 OR r.ends_early OR EXISTS (SELECT 1 FROM early_stops WHERE run_id = r.id))";

JobRun load_job_run(Connection& database, RowId id);
std::vector<JobRun> load_job_runs(Connection& database, std::span<const RowId> ids);

/// Returns `run` and the other runs at its commit that have the same job name, platform and pull
/// request. Outside a pull request they must also have the same branch.
std::vector<RowId> runs_of_shard(Connection& database, RowId run);
/// Returns the job's trunk runs at a commit. If `shard` is given, returns only the runs with that
/// full job name.
std::vector<RowId> trunk_runs_at(Connection& database, RowId job, RowId commit,
                                 const Policy& policy,
                                 std::optional<std::string_view> shard = std::nullopt);

/// A summary of every job's trunk runs at one commit. It is far cheaper to load than the runs.
struct CommitOutline {
  struct Job {
    std::string key;
    std::string platform;
    /// Whether each of the job's runs either passed or ran all its tests.
    bool has_finished = true;
    bool has_passed = true;
  };
  std::map<RowId, Job> jobs;
  /// Each failed test, paired with each job that it failed in. Test 0 is a failure outside tests.
  std::set<std::pair<TestId, RowId>> failed_tests;
};
CommitOutline load_outline(Connection& database, RowId commit, const Policy& policy);

/// Returns up to `limit` commits at which the job ran on trunk, from `last` backwards.
std::vector<RowId> trunk_commits(Connection& database, RowId job, TrunkPosition last,
                                 std::int64_t limit, const Policy& policy);
/// Returns the first `limit` commits after `base` at which the job ran on trunk, oldest first,
/// followed by the latest such commit if it is not among them.
std::vector<RowId> trunk_commits_after(Connection& database, RowId job, TrunkPosition base,
                                       std::int64_t limit, const Policy& policy);
/// Returns a trunk run of the same job other than `run`, or nothing if there is none. If `run` is
/// itself on trunk, the result is at another commit.
std::optional<RowId> other_trunk_run(Connection& database, const RunHeading& run,
                                     const Policy& policy);

/// The number of tests in one run, according to its test runners' totals.
struct TestCount {
  RowId run = 0;
  /// Only the job, attempt, pull request, branch, URL and start time are filled in.
  RunFields fields;
  bool has_passed = false;
  std::uint64_t tests = 0;
  /// False if the log shows that the run stopped early or that failures are missing from it.
  bool is_whole = false;
};
/// Returns the counts of a job's runs at a commit: of its XML reports if `of_xml`, or else of its
/// other logs.
std::vector<TestCount> load_test_counts(Connection& database, RowId job, RowId commit, bool of_xml);

/// Returns the test of each of the run's failures, by ordinal; 0 for a failure outside any test.
std::vector<TestId> load_failed_tests(Connection& database, RowId run);

}  // namespace faultline
