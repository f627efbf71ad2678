#include "trend/flake_rate_changes.h"

#include <cmath>
#include <utility>

#include "trend/change_points.h"

namespace faultline {
namespace {

/// docs/changes.md has the false alarms and delays that this gives.
constexpr double flake_evidence = 11;

TrendChange::Side summarise_outcomes(std::span<const CommitOutcome> outcomes) {
  TrendChange::Side side{.commits = outcomes.size()};
  for (const CommitOutcome& each : outcomes) {
    side.level += each.outcome == TrendOutcome::flaked ? 1 : 0;
    side.inferred += each.is_inferred ? 1 : 0;
  }
  return side;
}

/// Whether there are enough flakes, far enough apart not to be one short outage.
bool is_lasting(std::span<const int> flaked) {
  if (std::cmp_less(std::ranges::count(flaked, 1), fewest_flakes_in_change)) return false;
  const auto first = std::ranges::find(flaked, 1);
  const auto end = std::ranges::find(flaked.rbegin(), flaked.rend(), 1).base();
  return std::cmp_greater_equal(end - first, shortest_segment);
}

/// For the commits from the first to the last of `side`: 1 for a flake or a failure like one, and 0
/// for a pass.
std::vector<int> possible_flakes(const std::vector<CommitOutcome>& all,
                                 std::span<const CommitOutcome> side) {
  std::vector<int> flaked;
  for (const auto& [commit, outcome, is_inferred] : all) {
    if (commit < side.front().commit || commit > side.back().commit) continue;
    if (outcome == TrendOutcome::passed) flaked.push_back(0);
    if (outcome >= TrendOutcome::failed_like_flake) flaked.push_back(1);
  }
  return flaked;
}

/// Only a retry shows that a failure is a flake, so flakes also appear when a project starts to
/// retry, and vanish when it stops. A real change remains if failures like them count too.
bool holds_without_retries(const std::vector<CommitOutcome>& all,
                           std::span<const CommitOutcome> low,
                           std::span<const CommitOutcome> high) {
  const std::vector<int> fewer = possible_flakes(all, low);
  const std::vector<int> more = possible_flakes(all, high);
  return level_of(more, Scale::binary) > level_of(fewer, Scale::binary) &&
         evidence_of_difference(fewer, more, Scale::binary) >= flake_evidence;
}

}  // namespace

std::vector<PlacedChange> find_flake_rate_changes(const std::vector<CommitOutcome>& outcomes,
                                                  double extra_evidence) {
  std::vector<CommitOutcome> counted;
  std::vector<int> flaked;
  for (const CommitOutcome& each : outcomes) {
    if (each.outcome != TrendOutcome::passed && each.outcome != TrendOutcome::flaked) continue;
    counted.push_back(each);
    flaked.push_back(each.outcome == TrendOutcome::flaked ? 1 : 0);
  }
  const auto rate_in = [&](Segment segment) { return level_of(segment.of(flaked), Scale::binary); };

  const std::vector<ChangePoint> points =
      find_change_points(flaked, Scale::binary, flake_evidence + extra_evidence);
  std::vector<PlacedChange> changes;
  for (const auto& [before, after, earliest, latest] : points) {
    const bool is_rise = rate_in(after) > rate_in(before);
    const Segment low = is_rise ? before : after;
    const Segment high = is_rise ? after : before;
    if (!is_lasting(high.of(flaked)) ||
        !holds_without_retries(outcomes, low.of(counted), high.of(counted))) {
      continue;
    }
    const double present = rate_in(points.back().after);
    const TrendChange change{
        .kind = TrendChange::Kind::flakes,
        .is_rise = is_rise,
        .is_undone = std::abs(present - rate_in(before)) < std::abs(present - rate_in(after)),
        .before = summarise_outcomes(before.of(counted)),
        .after = summarise_outcomes(after.of(counted))};
    changes.push_back({change, counted[earliest - 1].commit, counted[latest].commit});
  }
  return changes;
}

}  // namespace faultline
