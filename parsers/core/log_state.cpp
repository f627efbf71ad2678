#include "parsers/core/log_state.h"

#include <algorithm>

#include "parsers/errors/figures.h"

namespace faultline {
namespace {

std::uint64_t count_bad(const Totals& totals) { return totals.failed + totals.errors; }

Outcome outcome_of(const Ending& ending) {
  if (ending.outcome != Outcome::unknown || !ending.totals) return ending.outcome;
  if (count_bad(*ending.totals) > 0) return Outcome::failed;
  return ending.cut_short || *ending.totals == Totals{} ? Outcome::unknown : Outcome::passed;
}

void add_to_parent(Span& span) {
  Span& parent = *span.parent;
  parent.failures.insert(parent.failures.end(), span.failures.begin(), span.failures.end());
  if (span.totals) {
    if (!parent.totals) parent.totals.emplace();
    add_to(*parent.totals, *span.totals);
  }
}

/// Whether `retry` ran all that failed in `earlier`, as far as counts can show it.
bool repeats_failures_of(const Span& retry, const Span& earlier) {
  if (retry.ending.cut_short || retry.unshown() > 0) return false;
  if (!retry.ending.totals) return retry.outcome == Outcome::passed;
  const std::uint64_t needed =
      earlier.ending.totals ? count_bad(*earlier.ending.totals) : earlier.failures.size();
  return retry.ending.totals->passed + count_bad(*retry.ending.totals) >= needed;
}

}  // namespace

SpanPtr LogState::open(Span span) {
  span.id = span.series = ++last_id_;
  span.start = position();
  if (span.attempt != Span::Attempt::first) {
    const auto earlier = failed_attempts_.find(key_of(span));
    if (earlier == failed_attempts_.end()) {
      span.attempt = Span::Attempt::first;
    } else {
      span.series = earlier->second.front()->series;
    }
  }
  return std::make_shared<Span>(std::move(span));
}

void LogState::close(const SpanPtr& span, const Ending& ending, LineNumber line) {
  span->ending = ending;
  if (span->outcome != Outcome::failed) {
    span->outcome = outcome_of(ending);
    span->end = position();
    span->end_line = line;
  }
  if (ending.totals) span->totals = ending.totals;
  if (span->level == Span::Level::job) last_job_outcome_ = span->outcome;
  if (span->level == Span::Level::program && span->outcome == Outcome::passed) {
    has_passed_program_ = true;
  }
  if (!span->parent) return;

  add_to_parent(*span);
  if (span->attempt == Span::Attempt::retry) settle_earlier_attempts(*span);
  if (span->outcome == Outcome::failed || ending.cut_short) {
    keep(span);
  } else if (!failed_attempts_.empty() && span->attempt != Span::Attempt::repetition) {
    failed_attempts_.erase(key_of(*span));
  }
}

void LogState::keep(const SpanPtr& span) {
  constexpr std::size_t max_kept = 500'000;
  constexpr std::size_t max_attempts = 100;
  if (kept_.size() >= max_kept) {
    ++spans_past_limit_;
    return;
  }
  kept_.push_back(span);
  if (span->level != Span::Level::program) return;
  std::vector<SpanPtr>& attempts = failed_attempts_[key_of(*span)];
  if (span->attempt == Span::Attempt::first) attempts.clear();
  if (attempts.size() < max_attempts) attempts.push_back(span);
}

/// Marks the failures of earlier attempts as flaky if `retry` ran them again. A test that fails
/// again has a new entry, which counts whatever becomes of the earlier one.
void LogState::settle_earlier_attempts(const Span& retry) {
  const auto attempts = failed_attempts_.find(key_of(retry));
  if (attempts == failed_attempts_.end()) return;
  for (const SpanPtr& earlier : attempts->second) {
    Ending& ending = earlier->ending;
    if (ending.planned > 0 && retry.ending.planned >= ending.planned) ending.cut_short = false;
    // Where passes have names, only those names count, and pass_test has seen to them.
    if (!repeats_failures_of(retry, *earlier) || (retry.runs_tests && retry.names_passes)) continue;
    for (const std::size_t failure : earlier->failures) {
      mark_flaky(failure, retry.series, retry.attempt);
    }
    earlier->was_retried = true;
    if (retry.outcome == Outcome::passed && !ending.cut_short) earlier->outcome = Outcome::passed;
  }
}

void LogState::pass_test(Span& span, std::string_view name, Duration duration) {
  span.names_passes = true;
  tests_.add_result(name, TestStatus::passed, duration);
  if (span.attempt == Span::Attempt::first || span.attempt == Span::Attempt::unproven) return;
  for (const std::size_t failure : tests_.entries_of(name)) {
    if (!tests_.entry(failure).span->is_within(span)) {
      mark_flaky(failure, span.series, span.attempt);
    }
  }
}

void LogState::pass_retry(const Span& span, std::string_view name) {
  for (const std::size_t failure : tests_.entries_of(name)) {
    mark_flaky(failure, span.series, Span::Attempt::retry);
  }
}

/// Marks a failure as flaky, if it is inside one of the attempts that make up `series`.
void LogState::mark_flaky(std::size_t failure, std::uint64_t series, Span::Attempt attempt) {
  TestResults::Entry& entry = tests_.entry(failure);
  const Span* outermost =
      entry.span->enclosing([&](const Span& span) { return span.series == series; });
  if (outermost == nullptr) return;
  entry.failure.flaky = true;
  if (attempt == Span::Attempt::repetition) return;
  for (Span* span = entry.span.get(); span != outermost->parent.get(); span = span->parent.get()) {
    span->was_retried = true;
  }
}

void LogState::recognise(std::string_view format) {
  if (std::ranges::find(formats_, format) == formats_.end()) formats_.emplace_back(format);
}

void LogState::describe_build(Build build, bool failed) {
  if (has_failed_build_) return;
  has_failed_build_ = failed;
  build_ = std::move(build);
}

}  // namespace faultline
