// Clusters that trunk's history shows to be probably one bug, whatever their messages say.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace faultline {

/// When one cluster failed in one job. Commits are numbered from 0, in trunk's order, among those
/// at which the job has a result.
struct Timeline {
  std::int64_t cluster = 0;
  /// Ascending, and not empty.
  std::vector<std::uint32_t> failed_at;
};

/// Timelines that are probably one bug.
struct LinkedTimelines {
  enum class Reason : std::uint8_t {
    /// They began to fail at `commit`, and none was a failure at that commit alone.
    same_first_bad_commit,
    /// They failed at nearly the same commits, and passed at others.
    fail_and_recover_together,
  };
  Reason reason = Reason::same_first_bad_commit;
  std::uint32_t commit = 0;
  /// At least two.
  std::vector<std::int64_t> clusters;
};

/// The timelines are those of one job, which has a result at `commits` commits. The time is linear
/// in their failures.
std::vector<LinkedTimelines> link_timelines(std::span<const Timeline> timelines,
                                            std::uint32_t commits);

}  // namespace faultline
