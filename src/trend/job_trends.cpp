#include "trend/job_trends.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "trend/change_points.h"
#include "trend/commit_outcomes.h"
#include "trend/job_timings.h"

namespace faultline {
namespace {

/// A test's present duration comes from this many of the job's latest commits. A test with no
/// result at any of them has been removed.
constexpr std::size_t recent_commits = 20;

bool may_have_flake_rate_change(const TestTimeline& test) {
  return std::cmp_greater_equal(
      std::ranges::count(test.results, TrendOutcome::flaked, &TestTimeline::Result::outcome),
      fewest_flakes_in_change);
}

bool may_have_duration_change(std::span<const Timing> timings) {
  return std::ranges::any_of(timings, [](const Timing& timing) {
    return !timing.is_bound && timing.duration >= smallest_duration_change;
  });
}

/// The median from the commit `first` on. Absent unless most of those durations are measured, since
/// a test that is listed only on its slow days would otherwise seem slow.
std::optional<RecentDuration> recent_duration(std::int64_t test, std::span<const Timing> timings,
                                              std::size_t first) {
  const std::span recent(std::ranges::lower_bound(timings, first, {}, &Timing::commit),
                         timings.end());
  const std::size_t bounds = std::ranges::count(recent, true, &Timing::is_bound);
  if (2 * bounds >= recent.size()) return std::nullopt;
  std::vector<std::uint64_t> durations;
  durations.reserve(recent.size());
  // An unlisted duration is shorter than its bound, and so is taken to be below the median.
  for (const Timing& timing : recent) {
    durations.push_back(timing.is_bound ? 0 : timing.duration.count());
  }
  return RecentDuration{test, median_of(std::move(durations)), recent.size()};
}

/// Whether no log names the test on the lower side of the change.
bool is_from_or_to_nothing(const TrendChange& change) {
  const TrendChange::Side& low = change.is_rise ? change.before : change.after;
  return low.inferred == low.commits;
}

/// Where passes are inferred, a renamed test looks like one that fell to nothing and another that
/// rose from nothing at the same commits. This removes both.
void remove_renamings(std::vector<PlacedChange>& changes) {
  std::vector<PlacedChange> suspects;
  std::ranges::copy_if(changes, std::back_inserter(suspects), is_from_or_to_nothing,
                       &PlacedChange::change);
  std::erase_if(changes, [&](const PlacedChange& one) {
    const auto mirrors = [&](const PlacedChange& other) {
      return other.change.kind == one.change.kind && other.change.is_rise != one.change.is_rise &&
             other.last_before < one.first_after && one.last_before < other.first_after;
    };
    return is_from_or_to_nothing(one.change) && std::ranges::any_of(suspects, mirrors);
  });
}

/// Keeps the `max_trends_per_job` items with the greatest keys, in descending order.
template <typename Item, typename Key>
void keep_greatest(std::vector<Item>& items, Key key) {
  const auto end = items.begin() + std::min(items.size(), max_trends_per_job);
  std::ranges::partial_sort(items, end, std::greater{}, key);
  items.erase(end, items.end());
}

}  // namespace

JobTrends find_job_trends(std::span<const TrendRun> runs, const ForEachTest& for_each_test,
                          std::size_t jobs) {
  if (runs.empty()) return {};
  std::vector<std::uint64_t> named_passes(runs.size());
  std::vector<RunDurations> durations(runs.size());
  for_each_test([&](const TestTimeline& test) {
    for (const auto& [run, outcome, duration] : test.results) {
      if (outcome == TrendOutcome::passed) ++named_passes[run];
      if (duration) durations[run].add(*duration);
    }
  });
  const CommitOutcomes job_outcomes(runs, named_passes);
  JobTimings job_timings(runs, durations);

  RunSpeeds speeds(runs.size());
  for_each_test([&](const TestTimeline& test) { job_timings.add_to(speeds, test); });
  job_timings.set_speeds(speeds);

  const double extra_evidence = std::log(static_cast<double>(jobs));
  const std::size_t commits = runs.back().commit + 1;
  const std::size_t first_recent = commits - std::min(commits, recent_commits);
  JobTrends trends{.changes = find_job_changes(job_timings.slowness_by_commit(), extra_evidence)};
  for_each_test([&](const TestTimeline& test) {
    const std::vector<CommitOutcome> outcomes = job_outcomes.of(test);
    if (outcomes.back().commit < first_recent) return;
    const auto add = [&](const std::vector<PlacedChange>& changes) {
      for (const PlacedChange& change : changes) {
        trends.changes.emplace_back(change).test = test.test;
      }
    };
    if (may_have_flake_rate_change(test)) add(find_flake_rate_changes(outcomes, extra_evidence));
    const std::vector<Timing> timings = job_timings.of(test, outcomes);
    if (may_have_duration_change(timings)) {
      add(find_duration_changes(timings, job_timings.resolution(), extra_evidence));
    }
    const std::optional<RecentDuration> recent = recent_duration(test.test, timings, first_recent);
    if (recent && recent->median_ms > 0) trends.slowest.push_back(*recent);
  });
  keep_greatest(trends.changes, &PlacedChange::first_after);
  remove_renamings(trends.changes);
  keep_greatest(trends.slowest, &RecentDuration::median_ms);
  return trends;
}

}  // namespace faultline
