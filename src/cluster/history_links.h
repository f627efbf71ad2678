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
  /// The commits at which the cluster failed: ascending, and never empty.
  std::vector<std::uint32_t> failed_at;
};

/// Timelines that are probably one bug.
struct LinkedTimelines {
  enum class Reason : std::uint8_t {
    /// The clusters began to fail at `commit`, and each failed at the next commit too, if any.
    same_first_bad_commit,
    /// The clusters failed at nearly the same commits, and passed at others.
    fail_and_recover_together,
  };
  Reason reason = Reason::same_first_bad_commit;
  /// The first bad commit; 0 if the reason is another.
  std::uint32_t commit = 0;
  /// The linked clusters, of which there are at least two.
  std::vector<std::int64_t> clusters;
};

/// Finds the linked sets among the timelines of one job, which has a result at `commits` commits.
/// Takes time linear in the number of failures.
std::vector<LinkedTimelines> link_timelines(std::span<const Timeline> timelines,
                                            std::uint32_t commits);

}  // namespace faultline
