// What verdicts are made from.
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

JobRun load_job_run(Connection& database, RowId id);
std::vector<JobRun> load_job_runs(Connection& database, std::span<const RowId> ids);

/// The run, and the others at its commit that have its job's name and platform, and its pull
/// request or branch.
std::vector<RowId> runs_of_shard(Connection& database, RowId run);
/// The job's trunk runs at a commit: those of the shard with this name, or else all.
std::vector<RowId> trunk_runs_at(Connection& database, RowId job, RowId commit,
                                 const Policy& policy,
                                 std::optional<std::string_view> shard = std::nullopt);

/// What the trunk runs of all jobs at a commit come to. It is far cheaper to load than the runs.
struct CommitOutline {
  struct Job {
    std::string key;
    std::string platform;
    /// Each of its runs passed or got through its tests.
    bool has_finished = true;
    bool has_passed = true;
  };
  std::map<RowId, Job> jobs;
  /// Each failed test, with a job that it failed in.
  std::set<std::pair<TestId, RowId>> failed_tests;
};
CommitOutline load_outline(Connection& database, RowId commit, const Policy& policy);

/// The commits up to `last` at which the job ran on trunk, latest first.
std::vector<RowId> trunk_commits(Connection& database, RowId job, TrunkPosition last,
                                 std::int64_t limit, const Policy& policy);
/// The first `limit` commits after `base` at which the job ran on trunk, and then the latest.
std::vector<RowId> trunk_commits_after(Connection& database, RowId job, TrunkPosition base,
                                       std::int64_t limit, const Policy& policy);
/// One of the job's runs on trunk, other than `run` and those at its commit if it is on trunk.
std::optional<RowId> other_trunk_run(Connection& database, const RunHeading& run,
                                     const Policy& policy);

/// How many tests a run's totals count.
struct TestCount {
  RowId run = 0;
  /// Only the job, attempt, pull request, branch, URL and start.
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
