#include "cluster/history_links.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <optional>

#include "cluster/band_table.h"
#include "sketch/minhash.h"

namespace faultline {
namespace {

/// The commit at which the cluster first failed, if it passed before and is not a one-off flake.
std::optional<std::uint32_t> first_bad_commit(const Timeline& timeline, std::uint32_t commits) {
  const std::uint32_t first = timeline.failed_at.front();
  const bool lasts =
      first + 1 == commits || (timeline.failed_at.size() > 1 && timeline.failed_at[1] == first + 1);
  return first > 0 && lasts ? std::optional(first) : std::nullopt;
}

/// Whether the cluster failed, recovered and failed again, at no more than three quarters of the
/// commits. Clusters that fail once, or nearly always, coincide by chance.
bool comes_and_goes(const Timeline& timeline, std::uint32_t commits) {
  return timeline.failed_at.size() > 1 &&
         timeline.failed_at.size() * 4 <= std::size_t{commits} * 3 &&
         timeline.failed_at.back() + 1 - timeline.failed_at.front() > timeline.failed_at.size();
}

/// The MinHash bands of a set of commits, made as those of a line's shingles are.
std::array<std::uint32_t, band_count> bands_of(std::span<const std::uint32_t> commits) {
  std::array<std::uint32_t, band_count> bands{};
  for (std::uint32_t i = 0; i < permutation_count; ++i) {
    std::uint32_t least = UINT32_MAX;
    for (const std::uint32_t commit : commits) {
      least = std::min(least, (multiplier(i) * avalanche(commit)) + offset(i));
    }
    bands.at(i % band_count) = band_step(bands.at(i % band_count), least);
  }
  return bands;
}

/// Whether two timelines share four fifths of the commits at which either failed.
bool coincide(const Timeline& a, const Timeline& b) {
  std::vector<std::uint32_t> both;
  std::ranges::set_intersection(a.failed_at, b.failed_at, std::back_inserter(both));
  return both.size() * 5 >= (a.failed_at.size() + b.failed_at.size() - both.size()) * 4;
}

}  // namespace

std::vector<LinkedTimelines> link_timelines(std::span<const Timeline> timelines,
                                            std::uint32_t commits) {
  using enum LinkedTimelines::Reason;
  std::map<std::uint32_t, std::vector<std::int64_t>> by_first_bad;
  std::map<std::uint32_t, std::vector<std::int64_t>> by_leader;  // an index into `timelines`
  BandTable leaders;
  for (std::uint32_t index = 0; index < timelines.size(); ++index) {
    const Timeline& timeline = timelines[index];
    if (const auto first = first_bad_commit(timeline, commits)) {
      by_first_bad[*first].push_back(timeline.cluster);
    }
    if (!comes_and_goes(timeline, commits)) continue;
    const auto bands = bands_of(timeline.failed_at);
    std::vector<std::uint32_t> candidates;
    for (const std::uint32_t band : bands) leaders.find(band, candidates);
    const auto leader = std::ranges::find_if(
        candidates, [&](std::uint32_t other) { return coincide(timeline, timelines[other]); });
    if (leader != candidates.end()) {
      by_leader[*leader].push_back(timeline.cluster);
      continue;
    }
    by_leader[index].push_back(timeline.cluster);
    for (const std::uint32_t band : bands) leaders.insert(band, index);
  }

  std::vector<LinkedTimelines> links;
  for (auto& [commit, clusters] : by_first_bad) {
    if (clusters.size() > 1) links.push_back({same_first_bad_commit, commit, std::move(clusters)});
  }
  for (auto& [leader, clusters] : by_leader) {
    if (clusters.size() > 1) links.push_back({fail_and_recover_together, 0, std::move(clusters)});
  }
  return links;
}

}  // namespace faultline
