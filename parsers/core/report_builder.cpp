#include "parsers/core/report_builder.h"

#include <algorithm>

#include "model/alternatives.h"
#include "parsers/cause/explanations.h"
#include "parsers/cause/ranking.h"
#include "parsers/core/parser.h"

namespace faultline {
namespace {

/// Whether the span's failure counts against the log: no span around it passed, nor did a retry.
bool stands(const Span& span) {
  return span.outcome == Outcome::failed && !span.was_retried && span.passed_around() == nullptr;
}

bool is_death(const Failure& failure) {
  return failure.kind == Kind::crash || failure.kind == Kind::timeout;
}

/// Whether what broke is outside the tests, although some may have failed.
bool outranks_tests(const Failure& outside, std::span<const Failure> tests) {
  const bool is_specific = outside.confidence != Confidence::low || is_death(outside);
  return std::ranges::none_of(tests, [&](const Failure& test) {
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

class ReportBuilder {
 public:
  ReportBuilder(LogState& log_state, const Span& log, ClueList& clues)
      : log_state_(log_state), log_(log), clues_(clues) {}

  LogReport write() && {
    report_.formats = std::move(log_state_.formats());
    std::ranges::stable_sort(report_.formats, {}, format_index);
    report_.build = std::move(log_state_.build());
    report_.reported = log_.totals;
    list_early_stops();
    spans_of_tests_ = log_state_.tests().move_into(report_);
    report_.outcome = decide_outcome();
    if (report_.outcome == Outcome::failed) {
      explain_failure();
    } else {
      report_.unlisted_errors.clear();
    }
    return std::move(report_);
  }

 private:
  /// Must be called before the tests are moved out of `log_state_`.
  void list_early_stops() {
    report_.unshown += log_state_.spans_past_limit();
    for (const SpanPtr& span : log_state_.unfinished_or_failed()) {
      if (span->outcome == Outcome::passed || span->passed_around() != nullptr) continue;
      report_.unshown += span->unshown();
      if (span->ending.cut_short) list_early_stop(*span);
    }
    std::ranges::stable_sort(report_.early_stops, {}, &EarlyStop::line);
  }

  void list_early_stop(const Span& span) {
    constexpr std::size_t max_early_stops = 1000;
    const Ending& ending = span.ending;
    const Failure* stopper = failure_that_stopped(span);
    const bool ran_all = ending.planned > 0 && ending.ran >= ending.planned;
    // A program that dies in its last test has run them all.
    if (ran_all && stopper != nullptr && !ending.totals) return;
    if (!ending.totals && span.outcome == Outcome::unknown) report_.ends_early = true;

    EarlyStop stop{span.scope(), span.end_line, stopper == nullptr ? 0 : stopper->line};
    if (ending.planned > 0 && !ran_all) {
      stop.planned = ending.planned;
      stop.not_run = ending.planned - ending.ran;
    }
    if (report_.early_stops.size() < max_early_stops) {
      report_.early_stops.push_back(std::move(stop));
    } else if (stopper == nullptr) {
      report_.early_stops.back() = std::move(stop);  // no setting excuses this one
    }
  }

  /// A program that reports its end stopped at its last failure. Any other stopped at a crash.
  const Failure* failure_that_stopped(const Span& span) const {
    if (span.ending.may_hide_failures) return nullptr;
    const bool has_ended = span.ending.totals || span.outcome != Outcome::unknown;
    const Failure* last = nullptr;
    for (const std::size_t index : span.failures) {
      const Failure& failure = log_state_.tests().entries()[index].failure;
      if ((has_ended || is_death(failure)) && (last == nullptr || failure.line >= last->line)) {
        last = &failure;
      }
    }
    return last;
  }

  Outcome decide_outcome() const {
    if (log_state_.options().outcome != Outcome::unknown) return log_state_.options().outcome;
    const bool has_failed_span = std::ranges::any_of(
        log_state_.unfinished_or_failed(), [](const SpanPtr& span) { return stands(*span); });
    if (has_failed_span || report_.unshown > 0) return Outcome::failed;
    for (std::size_t i = 0; i < report_.failures.size(); ++i) {
      if (!report_.failures[i].flaky && spans_of_tests_[i]->passed_around() == nullptr) {
        return Outcome::failed;
      }
    }
    if (clues_show_failure(clues_.clues(), log_state_.has_passed_program())) return Outcome::failed;
    if (log_state_.last_job_outcome() == Outcome::passed) return Outcome::passed;
    const bool has_passed =
        log_state_.has_passed_program() || std::ranges::any_of(report_.failures, &Failure::flaky);
    return has_passed && !report_.partial() && !log_state_.has_doubt() ? Outcome::passed
                                                                       : Outcome::unknown;
  }

  void explain_failure() {
    std::vector<const Span*> failed;
    for (const SpanPtr& span : log_state_.unfinished_or_failed()) {
      if (stands(*span)) failed.push_back(span.get());
    }
    mark_tolerated(failed);
    failed.push_back(&log_);

    const std::vector<ScoredClue> scored = score_clues(clues_, log_state_.options().is_noise);
    if (const auto& visit = log_state_.options().on_ranked_line) {
      for_each_ranked_line(scored, visit);
    }
    const std::vector<const ScoredClue*> leaders = leaders_of(scored);
    for (const ScoredClue* leader : leaders) report_.candidates.push_back(candidate_from(*leader));
    const bool is_leader_the_cause =
        !leaders.empty() && outranks_tests(report_.candidates.front().failure, report_.failures);

    std::vector<FailedTest> tests;
    for (std::size_t i = 0; i < report_.failures.size(); ++i) {
      const Failure& failure = report_.failures[i];
      // A program that repeats its tests fails for one that passed at another time.
      const Span& span = *spans_of_tests_[i];
      if (!failure.flaky || stands(span)) tests.push_back({&span, failure.kind, failure.line});
    }
    add(explain_spans(failed, tests, scored, is_leader_the_cause ? leaders.front() : nullptr));
    if (report_.cause && is_uncertain(report_.failures[*report_.cause])) {
      report_.excerpt = log_state_.excerpts().excerpt_at(report_.failures[*report_.cause].line);
    }
  }

  /// A test may fail without harm in a job that passed, or in a step that did while another failed.
  void mark_tolerated(std::span<const Span* const> failed) {
    const bool any_step_failed = std::ranges::any_of(
        failed, [](const Span* span) { return span->level == Span::Level::step; });
    for (std::size_t i = 0; i < report_.failures.size(); ++i) {
      const Span* passed = spans_of_tests_[i]->enclosing([](const Span& span) {
        return span.outcome == Outcome::passed && span.level != Span::Level::program;
      });
      report_.failures[i].tolerated = passed != nullptr && any_step_failed;
    }
  }

  void add(Explanations explanations) {
    std::vector<Failure>& failures = report_.failures;
    if (!explanations.failures.empty()) {
      if (outranks_tests(explanations.failures.front(), failures)) report_.cause = failures.size();
      report_.unshown += clues_.dropped();
    }
    // A later step that fails with no error of its own may be passing judgement on earlier tests.
    LineNumber last_judgement = 0;
    for (const Failure& failure : explanations.failures) {
      if (failure.kind == Kind::other || failure.kind == Kind::test) {
        last_judgement = std::max(last_judgement, failure.line);
      }
    }
    for (std::size_t i = 0; i < failures.size(); ++i) {
      const Span* job = spans_of_tests_[i]->enclosing(
          [](const Span& span) { return span.level == Span::Level::job; });
      if (failures[i].line < last_judgement && job->outcome != Outcome::passed) {
        failures[i].tolerated = false;
      }
    }
    std::ranges::move(explanations.failures, std::back_inserter(failures));
    add_unlisted(std::move(explanations.unlisted_errors));
  }

  /// Adds unlisted errors. Past the limit, the least certain are dropped, and of those the
  /// earliest.
  void add_unlisted(std::vector<UnlistedError> more) {
    constexpr std::size_t max_unlisted_errors = 1000;
    std::vector<UnlistedError>& errors = report_.unlisted_errors;
    std::ranges::move(more, std::back_inserter(errors));
    std::ranges::stable_sort(errors, std::greater{}, [](const UnlistedError& error) {
      return std::tuple(error.test.empty(), error.confidence, error.line);
    });
    errors.resize(std::min(errors.size(), max_unlisted_errors));
    std::ranges::stable_sort(errors, {}, &UnlistedError::line);
  }

  LogState& log_state_;
  const Span& log_;
  ClueList& clues_;
  LogReport report_;
  std::vector<SpanPtr> spans_of_tests_;  // of the failed tests in report_.failures
};

}  // namespace

LogReport build_report(LogState& log_state, const Span& log, ClueList& clues) {
  return ReportBuilder(log_state, log, clues).write();
}

}  // namespace faultline
