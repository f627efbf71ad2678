#include "parsers/core/conclusion.h"

#include <algorithm>

#include "parsers/core/parser.h"
#include "parsers/core/ranking.h"

namespace faultline {
namespace {

Outcome decide_outcome(Findings& findings, std::span<const Clue> clues, Outcome known) {
  if (known != Outcome::unknown) return known;
  if (findings.job_outcome() != Outcome::unknown) return findings.job_outcome();
  const Tally& tally = findings.tally();
  if (tally.any_failed || clues_show_failure(clues, tally)) return Outcome::failed;
  return tally.any_passed && !tally.ends_early ? Outcome::passed : Outcome::unknown;
}

/// Whether what broke is outside the tests, although some may have failed.
bool outranks_tests(const Failure& outside, const LogReport& report) {
  const bool is_specific = outside.confidence != Confidence::low;
  return std::ranges::none_of(report.failures, [&](const Failure& test) {
    if (test.tolerated) return false;
    if (test.flaky) return !is_specific && !test.message.text.empty();
    // Tests that could not be built or started show nothing themselves.
    const bool is_mute = test.message.text.empty() || test.confidence == Confidence::low;
    return !is_mute || outside.confidence != Confidence::high;
  });
}

std::size_t format_index(std::string_view name) {
  return std::ranges::find(all_formats(), name, &Format::name) - all_formats().begin();
}

}  // namespace

LogReport conclude(Findings& findings, ClueList& clues, const ParseOptions& options) {
  const Outcome outcome = decide_outcome(findings, clues.clues(), options.outcome);
  const bool any_step_failed = std::ranges::any_of(
      clues.clues(), [](const Clue& clue) { return clue.step->state == Step::State::failed; });
  LogReport report = findings.take_report(any_step_failed);
  report.outcome = outcome;
  std::ranges::stable_sort(report.formats, {}, format_index);
  std::ranges::stable_sort(report.failures, {}, &Failure::line);
  if (outcome != Outcome::failed) return report;

  Ranking ranking = rank_clues(clues.clues(), options.is_noise);
  report.candidates = std::move(ranking.candidates);
  if (ranking.failures.empty()) return report;
  if (outranks_tests(ranking.failures.front(), report)) {
    report.cause = report.failures.size();
    report.unshown += clues.dropped();
    std::ranges::move(ranking.failures, std::back_inserter(report.failures));
  }
  return report;
}

}  // namespace faultline
