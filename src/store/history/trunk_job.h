// One job's commits and runs on trunk. No query reads more of them than it returns, apart from the
// commits in between at which the job did not run.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/job_run.h"
#include "model/policy.h"
#include "store/db/connection.h"
#include "store/runs/runs.h"

namespace faultline {

/// A commit, which compares by its place in the order of its project's commits.
struct OrderedCommit {
  Time time;
  RowId id = 0;

  auto operator<=>(const OrderedCommit&) const = default;
};

/// Reads the trunk runs of one job that name a commit and match a filter. It must not outlive the
/// connection or the policy.
class TrunkJobReader {
 public:
  struct Run {
    RowId id = 0;
    /// The job's full name, which tells its shards apart.
    std::string job;
    std::string branch;
    Time at;
    bool has_failed = false;
  };

  /// Returns a reader for each of the project's jobs that is not retired.
  static std::vector<TrunkJobReader> for_active_jobs(Connection& database, RowId project,
                                                     const RunFilter& filter, const Policy& policy);

  /// Returns up to `limit` of the job's latest commits, newest first. Commits that are more than
  /// `Policy::retirement` older than the project's newest are left out.
  std::vector<OrderedCommit> latest_commits(std::size_t limit) const;
  /// Returns the commits of the job's latest failed runs: up to `limit` for each trunk branch.
  std::set<OrderedCommit> failed_commits(std::size_t limit) const;
  /// Returns the job's first commit after `commit`, or nothing if that is its latest.
  std::optional<OrderedCommit> commit_after(OrderedCommit commit) const;
  std::vector<Run> runs_at(OrderedCommit commit) const;
  /// Returns the totals of the last run like `run` that passed on trunk, or nothing if none did.
  std::optional<Totals> totals_of_pass_before(const JobRun& run) const;

 private:
  TrunkJobReader(Connection& database, RowId project, RunFilter filter, const Policy& policy);

  /// The conditions on the runs `r`. They refer to this object's strings, and start with ?1.
  Conditions run_conditions() const;
  /// Selects the job's commits, each once for every run at it.
  Rows select_commits(const Conditions& conditions, std::string_view order) const;

  Connection& database_;
  const Policy& policy_;
  RowId project_;
  RowId job_ = 0;
  RunFilter filter_;
  std::string trunk_;
  /// A job that has not run since then is retired.
  Time active_since_;
};

}  // namespace faultline
