// Whether a failure on trunk is over at a later commit. An outage, a skip, a cut log and another
// shard's pass say nothing about it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "verdict/shard.h"

namespace faultline {

/// Whether the failure made its run fail.
bool breaks_its_run(const JobRun::Failed& failed, const JobRun& run);

/// What a later commit shows of a failure.
enum class LaterResult : std::uint8_t {
  /// Its test passed, or it failed again and the newer failure stands for it.
  over,
  /// Its test was skipped, or the run may not have got as far.
  hidden,
  /// There is no trace of its test, which may have been removed.
  absent,
};

/// Returns the runs of `later` that repeat the work of `run`, which is in `own`. The two are the
/// same shard at different commits.
std::vector<const JobRun*> runs_repeating(const JobRun& run, const Shard& own, const Shard& later);

/// What `repeats` show of a failure of `run`. A log that names no passing tests is judged by its
/// totals, against `expected`: those of a run of the whole suite when the failure happened.
LaterResult later_result_of(const JobRun::Failed& failed, const JobRun& run,
                            const std::optional<Totals>& expected,
                            std::span<const JobRun* const> repeats);

/// Whether the failure's test has moved to another shard or part, and is over there. `own` and
/// `later` are all the job's shards, at the commit of `run` and at a later one.
bool is_over_elsewhere(const JobRun::Failed& failed, const JobRun& run,
                       std::span<const Shard* const> own, std::span<const Shard* const> later);

}  // namespace faultline
