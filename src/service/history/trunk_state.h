// What is broken on trunk now: the failures that no later commit shows to be over.
#pragma once

#include <cstdint>
#include <vector>

#include "model/policy.h"
#include "store/db/connection.h"
#include "store/runs/runs.h"

namespace faultline {

struct TrunkState {
  /// A failure that still stands.
  struct Break {
    RowId run = 0;
    std::int64_t ordinal = 0;
    /// The public id of its cluster, or 0 if it has none.
    std::uint64_t cluster = 0;
    /// False if its shard has run at a later commit, and that run has no result for it.
    bool is_in_latest_run = true;
  };

  /// The number of runs that count at each shard's latest commit.
  std::size_t runs = 0;
  std::size_t runs_failed = 0;
  /// How many of the runs did not fail, but were cut short or have no known outcome.
  std::size_t runs_unfinished = 0;
  /// How many of the runs are of a shard that has not reported at its job's latest commit.
  std::size_t runs_behind = 0;
  std::vector<Break> breaks;
};

/// Follows the failures of each job's last `Policy::search_commits` failed commits. The filter's
/// `since` only leaves out the jobs that have not run since then: a break may be older.
TrunkState load_trunk_state(Connection& database, RowId project, const RunFilter& filter,
                            const Policy& policy);

}  // namespace faultline
