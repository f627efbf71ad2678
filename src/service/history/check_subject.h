// Which stored runs a check is about.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "service/history/result_cache.h"
#include "store/runs/runs.h"
#include "verdict/change.h"

namespace faultline {

/// What to check: the runs in `runs` or, if that is empty, the commit or pull request in `filter`.
struct CheckRequest {
  std::vector<RowId> runs;
  RunFilter filter;
  /// False if the caller knows that no more jobs will report.
  bool may_wait = true;
};

/// The stored runs that a CheckRequest resolves to, and the jobs that have yet to report.
struct CheckSubject {
  /// A job that reported at an earlier commit of the pull request, and not at this one.
  struct Missing {
    MissingJob job;
    /// Whether the job may still report, so that the check should wait for it.
    bool is_awaited = false;
  };

  /// The commit that is checked. Empty if the runs name no commit, or several.
  std::string commit;
  /// The runs to judge, in the order of their ids.
  std::vector<CountedRun> runs;
  std::vector<Missing> missing;
  /// Every run that was looked at, including those that a later try replaces.
  std::vector<RowId> considered;
};

/// Finds the runs to judge. Runs that the request names are joined by those of earlier tries that
/// still count. A pull request is checked at its latest commit, unless the filter names another.
/// Throws Error if there is nothing to check.
CheckSubject find_subject(ResultCache& cache, const CheckRequest& request);

/// Returns the runs that decide the results of some jobs, in the order of their ids: see
/// Shard::runs_that_count. `runs` must be all the runs of those jobs, each job at one commit.
std::vector<CountedRun> runs_that_count(ResultCache& cache, std::span<const RowId> runs);

}  // namespace faultline
