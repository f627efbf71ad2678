// One job's latest commits on trunk, and each test's results at them.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "model/policy.h"
#include "model/trend.h"
#include "store/db/connection.h"
#include "store/runs/commits.h"

namespace faultline {

/// A commit, with one of a job's runs at it.
struct TestedCommit {
  std::string sha;
  RowId run = 0;
  /// The run's time.
  Time at;
};

/// Returns the project's jobs that have run on trunk, except those that are retired there.
std::vector<RowId> list_trunk_jobs(Connection& database, RowId project, const Policy& policy);

/// Covers up to `trend_commits` commits. It must not outlive the connection.
class JobTimeline {
 public:
  struct Commit {
    /// Its run is the job's first there.
    TestedCommit tested;
    TrunkPosition position;
  };

  JobTimeline(Connection& database, RowId job, const Policy& policy);

  /// In trunk's order.
  const std::vector<Commit>& commits() const { return commits_; }
  const std::vector<TrendRun>& runs() const { return runs_; }

  /// Calls `visit` for each test that has a result. Only one block of tests is in memory at a time.
  void for_each_test(const std::function<void(const TestTimeline&)>& visit);

  /// Returns the test's first duration at each of `commits()`. As in JobTimings, they come either
  /// from XML reports or from logs.
  std::vector<Duration> durations_of(RowId test) const;

 private:
  /// Fills the last two members.
  void load_blocks_and_flakes();
  void load_flakes(std::size_t run, std::map<RowId, std::vector<RowId>>& flaky_clusters);
  Rows select_block(RowId block, std::size_t run) const;

  Connection& database_;
  std::vector<Commit> commits_;
  std::vector<TrendRun> runs_;
  /// The time and id of each of `runs_`.
  std::vector<std::pair<Time, RowId>> run_keys_;
  /// For each block of tests, the runs that have results in it.
  std::map<RowId, std::vector<std::size_t>> runs_by_block_;
  /// By test and run, for the failures that are flakes or like them.
  std::map<std::pair<RowId, std::size_t>, TrendOutcome> flakes_;
};

}  // namespace faultline
