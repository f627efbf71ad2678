// Which stored runs a check is about.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "service/history/result_cache.h"
#include "store/runs/runs.h"
#include "verdict/change.h"

namespace faultline {

/// Either some runs or, if there are none, a commit or pull request.
struct CheckRequest {
  std::vector<RowId> runs;
  RunFilter filter;
  /// False if the caller knows that no more jobs will report.
  bool may_wait = true;
};

struct CheckSubject {
  struct Missing {
    MissingJob job;
    bool is_awaited = false;
  };

  /// Empty if the runs name no commit, or several.
  std::string commit;
  /// In the order of their ids.
  std::vector<CountedRun> runs;
  std::vector<Missing> missing;
  /// Every run that was looked at, those that later tries replace included.
  std::vector<RowId> considered;
};

/// Runs that are named come with the earlier tries that still count. A pull request is checked at
/// its latest commit. Throws Error if there is nothing to check.
CheckSubject find_subject(ResultCache& cache, const CheckRequest& request);

/// Those that count among all the runs of some jobs, each at one commit.
std::vector<CountedRun> runs_that_count(ResultCache& cache, std::span<const RowId> runs);

}  // namespace faultline
