#include "cluster/history_links.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <map>

#include "cluster/band_table.h"
#include "sketch/minhash.h"

namespace faultline {
namespace {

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

bool has_lasted(const Timeline& timeline, std::uint32_t commits) {
  const auto are_adjacent = [](std::uint32_t one, std::uint32_t next) { return one + 1 == next; };
  return timeline.failed_at.back() + 1 == commits ||
         std::ranges::adjacent_find(timeline.failed_at, are_adjacent) != timeline.failed_at.end();
}

std::vector<std::vector<std::int64_t>> link_timelines(std::span<const Timeline> timelines,
                                                      std::uint32_t commits) {
  std::map<std::uint32_t, std::vector<std::int64_t>> by_leader;  // an index into `timelines`
  BandTable leaders;
  for (std::uint32_t index = 0; index < timelines.size(); ++index) {
    const Timeline& timeline = timelines[index];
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

  std::vector<std::vector<std::int64_t>> links;
  for (auto& [leader, clusters] : by_leader) {
    if (clusters.size() > 1) links.push_back(std::move(clusters));
  }
  return links;
}

}  // namespace faultline
