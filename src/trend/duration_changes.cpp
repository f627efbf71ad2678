#include "trend/duration_changes.h"

#include <cmath>

#include "trend/change_points.h"
#include "trend/run_speeds.h"

namespace faultline {
namespace {

/// docs/changes.md has the false alarms and delays that this gives.
constexpr double duration_evidence = 11;
/// For a second look at one given place, where chance has no other places to choose from.
constexpr double confirming_evidence = 5;
/// A factor of 1.25, in log steps.
constexpr double smallest_shift = 14;
/// A side's median is a measurement, and not a bound, if this share of its durations are.
constexpr double min_measured_share = 0.8;

/// A change in a series of log steps.
struct Shift {
  ChangePoint point;
  double steps = 0;
  bool is_gradual = false;
  bool is_undone = false;
};

double steps_between(const std::vector<int>& series, Segment before, Segment after) {
  return level_of(after.of(series), Scale::ordinal) - level_of(before.of(series), Scale::ordinal);
}

/// Whether the change is large enough alone, and most of it happens right at its place.
bool is_sudden(const std::vector<int>& series, const ChangePoint& point, double steps) {
  const std::size_t place = point.after.begin;
  const double nearby =
      steps_between(series, {place - shortest_segment, place}, {place, place + shortest_segment});
  return std::abs(steps) >= smallest_shift && nearby / steps >= 0.5;
}

/// Whether the shift is more than the series' own wandering. Where a slow commit tends to follow a
/// slow one, the commits are worth fewer independent samples, and the evidence is scaled to match.
bool outweighs_wandering(const std::vector<int>& series, const Shift& shift, double min_evidence) {
  // In median deviations, of which a normal distribution's standard deviation is 1.5.
  constexpr double unmistakable_shift = 7.5;
  constexpr double outlier_limit = 3;
  const std::span before = shift.point.before.of(series);
  const std::span after = shift.point.after.of(series);
  std::vector<double> residuals;
  residuals.reserve(before.size() + after.size());
  for (const std::span<const int> side : {before, after}) {
    const double level = level_of(side, Scale::ordinal);
    for (const int value : side) residuals.push_back(value - level);
  }
  std::vector<double> sizes(residuals.size());
  std::ranges::transform(residuals, sizes.begin(), [](double each) { return std::abs(each); });
  const double deviation = median_of(std::move(sizes));
  if (std::abs(shift.steps) >= unmistakable_shift * deviation) return true;

  double squares = 0;
  double products = 0;
  double previous = 0;
  for (const double residual : residuals) {
    const double each = std::clamp(residual, -outlier_limit * deviation, outlier_limit * deviation);
    squares += each * each;
    products += each * previous;
    previous = each;
  }
  // A short series understates its correlation, so one standard error is added.
  const double error = 1 / std::sqrt(static_cast<double>(residuals.size()));
  const double correlation = std::max(products / squares + error, 0.0);
  const double independent_share = (1 - correlation) / (1 + correlation);
  return independent_share * evidence_of_difference(before, after, Scale::ordinal) >= min_evidence;
}

/// Segmentation cuts a slope into a staircase. This joins such stairs into one gradual shift, which
/// runs from the middle of the first to the middle of the last.
std::vector<Shift> find_shifts(const std::vector<int>& series, double extra_evidence) {
  const double min_evidence = duration_evidence + extra_evidence;
  const std::vector<ChangePoint> points = find_change_points(series, Scale::ordinal, min_evidence);
  std::vector<Shift> shifts;
  for (const ChangePoint& point : points) {
    const double steps = steps_between(series, point.before, point.after);
    Shift shift{point, steps, !is_sudden(series, point, steps)};
    if (shift.is_gradual) {
      if (!shifts.empty() && shifts.back().is_gradual && shifts.back().steps * steps > 0) {
        shift.point.before = shifts.back().point.before;
        shift.steps += shifts.back().steps;
        shifts.pop_back();
      }
      shift.point.earliest = shift.point.before.begin + shift.point.before.size() / 2;
      shift.point.latest = point.after.begin + point.after.size() / 2;
    }
    shifts.push_back(shift);
  }
  std::erase_if(shifts, [&](const Shift& shift) {
    return std::abs(shift.steps) < smallest_shift ||
           !outweighs_wandering(series, shift, min_evidence);
  });
  for (Shift& shift : shifts) {
    const double until_now = steps_between(series, shift.point.before, points.back().after);
    shift.is_undone = (shift.steps > 0 ? until_now : -until_now) < smallest_shift;
  }
  return shifts;
}

std::int64_t as_percent(double steps) {
  return std::llround(100 * std::exp(steps / log_steps_per_e));
}

TrendChange::Side summarise_timings(std::span<const Timing> timings) {
  TrendChange::Side side{.commits = timings.size()};
  std::vector<std::uint64_t> durations;
  durations.reserve(timings.size());
  double measured = 0;
  for (const Timing& timing : timings) {
    durations.push_back(timing.duration.count());
    measured += timing.is_bound ? 0 : 1;
    side.inferred += timing.is_inferred ? 1 : 0;
  }
  side.level = median_of(std::move(durations));
  side.is_bound = measured < min_measured_share * static_cast<double>(timings.size());
  return side;
}

/// Absent unless the slowness of most of the runs is known.
std::optional<int> typical_slowness(std::span<const Timing> timings) {
  std::vector<int> known;
  for (const Timing& timing : timings) {
    if (timing.slowness) known.push_back(*timing.slowness);
  }
  if (2 * known.size() <= timings.size()) return std::nullopt;
  return median_of(std::move(known));
}

/// Whether the durations as printed show the shift too. They do not when a test that only waits
/// keeps its duration on a machine of another speed.
bool is_seen_unadjusted(const std::vector<int>& unadjusted, const Shift& shift) {
  const ChangePoint& point = shift.point;
  const double steps = steps_between(unadjusted, point.before, point.after);
  return (shift.steps > 0 ? steps : -steps) >= smallest_shift &&
         evidence_of_difference(point.before.of(unadjusted), point.after.of(unadjusted),
                                Scale::ordinal) >= confirming_evidence;
}

/// Whether the higher median was measured, and is further from the lower than rounding can make it.
bool is_measurable(const TrendChange& change, std::chrono::milliseconds resolution) {
  const TrendChange::Side& high = change.is_rise ? change.after : change.before;
  const TrendChange::Side& low = change.is_rise ? change.before : change.after;
  const std::uint64_t needed = std::max(smallest_duration_change, 2 * resolution).count();
  return !high.is_bound && high.level >= low.level + needed;
}

}  // namespace

std::vector<PlacedChange> find_duration_changes(const std::vector<Timing>& timings,
                                                std::chrono::milliseconds resolution,
                                                double extra_evidence) {
  std::vector<int> unadjusted;
  std::vector<int> adjusted;
  unadjusted.reserve(timings.size());
  adjusted.reserve(timings.size());
  for (const Timing& timing : timings) {
    unadjusted.push_back(log_steps(std::max(timing.duration, resolution / 2)));
    adjusted.push_back(unadjusted.back() - timing.slowness.value_or(0));
  }

  std::vector<PlacedChange> changes;
  for (const Shift& shift : find_shifts(adjusted, extra_evidence)) {
    const ChangePoint& point = shift.point;
    TrendChange change{.kind = TrendChange::Kind::duration,
                       .is_rise = shift.steps > 0,
                       .is_gradual = shift.is_gradual,
                       .is_undone = shift.is_undone,
                       .before = summarise_timings(point.before.of(timings)),
                       .after = summarise_timings(point.after.of(timings))};
    if (!is_seen_unadjusted(unadjusted, shift) || !is_measurable(change, resolution)) continue;
    const std::optional<int> job_before = typical_slowness(point.before.of(timings));
    const std::optional<int> job_after = typical_slowness(point.after.of(timings));
    if (job_before && job_after) {
      // A new machine affects some tests more than others, so the test must outdo it twice over.
      const double job_steps = *job_after - *job_before;
      if (job_steps / shift.steps > 1) continue;
      change.job_percent = as_percent(job_steps);
    }
    changes.push_back({change, timings[point.earliest - 1].commit, timings[point.latest].commit});
  }
  return changes;
}

std::vector<PlacedChange> find_job_changes(const std::vector<CommitSlowness>& commits,
                                           double extra_evidence) {
  std::vector<int> series(commits.size());
  std::ranges::transform(commits, series.begin(), &CommitSlowness::slowness);
  const std::vector<Shift> shifts = find_shifts(series, extra_evidence);
  std::vector<PlacedChange> changes;
  changes.reserve(shifts.size());
  for (const auto& [point, steps, is_gradual, is_undone] : shifts) {
    const TrendChange change{.kind = TrendChange::Kind::job,
                             .is_rise = steps > 0,
                             .is_gradual = is_gradual,
                             .is_undone = is_undone,
                             .before = {.commits = point.before.size()},
                             .after = {.commits = point.after.size()},
                             .job_percent = as_percent(steps)};
    changes.push_back({change, commits[point.earliest - 1].commit, commits[point.latest].commit});
  }
  return changes;
}

}  // namespace faultline
