#include "trend/wording.h"

#include <fmt/core.h>

#include "base/text.h"

namespace faultline {
namespace {

std::string describe_median(const TrendChange::Side& side) {
  return concat({side.is_bound ? "at most " : "", format_milliseconds(side.level)});
}

std::string describe_levels(const TrendChange& change) {
  const TrendChange::Side& before = change.before;
  const TrendChange::Side& after = change.after;
  if (change.kind == TrendChange::Kind::flakes) {
    return fmt::format("{}: it flaked at {} of {} commits before, and at {} of {} after.",
                       change.is_rise ? "Flakier" : "Less flaky", before.level, before.commits,
                       after.level, after.commits);
  }
  const std::string direction =
      concat({change.is_rise ? "Slower" : "Faster", change.is_gradual ? ", gradually" : ""});
  const std::string medians =
      fmt::format("medians of {} and {} commits", before.commits, after.commits);
  if (change.kind == TrendChange::Kind::job) {
    return fmt::format(
        "{}: the typical test takes {}% of its former time ({}). The cause may be the machines, or "
        "code that the tests share.",
        direction, change.job_percent.value(), medians);
  }
  const std::string job =
      change.job_percent
          ? fmt::format("The job's typical test changed by {:+}%.", *change.job_percent - 100)
          : "The job times too few tests to rule out a change of machines.";
  return fmt::format("{}: from {} to {} ({}). {}", direction, describe_median(before),
                     describe_median(after), medians, job);
}

}  // namespace

std::string format_milliseconds(std::uint64_t milliseconds) {
  const double seconds = static_cast<double>(milliseconds) / 1000;
  if (seconds < 1) return fmt::format("{} ms", milliseconds);
  if (seconds < 120) return fmt::format("{:.3g} s", seconds);
  return fmt::format("{:.1f} min", seconds / 60);
}

std::string describe_evidence_of(const TrendChange& change) {
  std::string text = describe_levels(change);
  if (const std::uint64_t inferred = change.before.inferred + change.after.inferred; inferred > 0) {
    text += concat({" Its pass is inferred at ", counted(inferred, "commit"), "."});
  }
  if (change.is_undone) text += " It has since changed back.";
  return text;
}

}  // namespace faultline
