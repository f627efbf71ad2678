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

/// Whether the cluster failed at two commits in a row, or at the last of the job's `commits`. One
/// that did neither is a flake.
bool has_lasted(const Timeline& timeline, std::uint32_t commits);

/// Returns the sets of two or more clusters that failed at nearly the same commits and passed at
/// others. The timelines are of one job, which has a result at `commits` commits. Takes time linear
/// in the number of failures.
std::vector<std::vector<std::int64_t>> link_timelines(std::span<const Timeline> timelines,
                                                      std::uint32_t commits);

}  // namespace faultline
