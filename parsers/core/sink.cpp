#include "parsers/core/sink.h"

#include "parsers/core/lane.h"

namespace faultline {

const ParseOptions& Sink::options() const { return lane_->account().options(); }
void Sink::recognise() const { lane_->account().recognise(all_formats()[format_].name); }

void Sink::begin_job() const { lane_->begin_job(""); }
void Sink::conclude_job(Outcome outcome) const { lane_->spans().conclude_job(outcome); }

void Sink::begin_step(std::string_view name, bool is_cleanup) const {
  lane_->end_programs();
  lane_->spans().begin_step(name, is_cleanup);
}

void Sink::fail_step(std::string_view name) const {
  // Ending the programs destroys every driver, and the caller may be one.
  all_formats()[format_].layer == Layer::ci_system ? lane_->end_programs() : end_output();
  lane_->spans().fail_step(name);
}

void Sink::fail_step(Clue clue, std::string_view name) const {
  lane_->spans().name_step(name);
  add(std::move(clue));  // first, so that a runner can blame the test that was running
  fail_step();
}

void Sink::doubt_step() const {
  lane_->account().doubt();
  lane_->spans().set_step_ending({});
}

void Sink::cut_step() const { lane_->spans().set_step_ending({.cut_short = true}); }

void Sink::begin_span(Span span) const { begin_span(std::move(span), mark()); }

void Sink::begin_span(Span span, Mark start) const {
  if (all_formats()[format_].layer != Layer::runner) end_output();
  lane_->spans().begin(format_, std::move(span), start);
}

void Sink::end_span(const Ending& ending) const {
  if (all_formats()[format_].layer != Layer::runner) lane_->end_programs_inside(format_);
  lane_->spans().end(format_, ending);
}

bool Sink::has_span() const { return lane_->spans().innermost_of(format_) != nullptr; }

bool Sink::holds_failure() const {
  const Span* span = lane_->spans().innermost_of(format_);
  return span != nullptr && !span->failures.empty();
}

void Sink::announce_retry() const { lane_->spans().announce_retry(); }

void Sink::pass_test(std::string_view name, Duration duration) const {
  lane_->account().pass_test(*lane_->spans().for_tests_of(format_), name, duration);
}

void Sink::pass_test(std::string_view name, Duration duration, Mark mark) const {
  const std::optional<Clue> report = claim_passed(mark);
  if (!report) return pass_test(name, duration);
  Failure failure{.test = std::string(name), .duration = duration};
  explain(failure, *report);
  fail_test(std::move(failure));
}

void Sink::pass_retry(std::string_view name) const {
  lane_->account().pass_retry(*lane_->spans().for_tests_of(format_), name);
}

void Sink::skip_test(std::string_view name, Duration duration) const {
  lane_->account().tests().add_result(name, TestStatus::skipped, duration);
}

void Sink::fail_test(Failure failure) const {
  if (failure.line == 0) failure.line = lane_->spans().line();
  if (all_formats()[format_].layer == Layer::driver) lane_->spans().drop_last_output();
  lane_->account().tests().add_failure(lane_->spans().for_tests_of(format_), std::move(failure));
}

void Sink::fail_test(Failure failure, Mark mark) const {
  if (const std::optional<Clue> clue = claim(mark)) explain(failure, *clue);
  fail_test(std::move(failure));
}

void Sink::set_duration(std::string_view name, Duration duration) const {
  lane_->account().tests().set_duration(name, duration);
}

void Sink::add(Clue clue, int details) const {
  const Layer layer = all_formats()[format_].layer;
  clue.is_from_wrapper |= layer == Layer::ci_system || layer == Layer::driver;
  lane_->spans().add(std::move(clue), details);
}

Mark Sink::mark() const { return lane_->clues().mark(); }
std::vector<Clue> Sink::claim_all(Mark mark) const { return lane_->clues().claim_all(mark); }
std::optional<Clue> Sink::claim(Mark mark) const { return lane_->clues().claim(mark); }
std::optional<Clue> Sink::claim_passed(Mark mark) const {
  return lane_->clues().claim_passed(mark);
}

std::optional<Clue> Sink::last_output(Mark mark) const {
  std::vector<Clue> lines = lane_->clues().last_output(mark);
  if (lines.empty()) return std::nullopt;
  return std::move(lines.back());
}

void Sink::survive(Mark mark) const { lane_->clues().survive(mark); }

bool Sink::is_in_test_output() const { return lane_->is_held_by_runner(); }
void Sink::end_output() const { lane_->end_output(); }
void Sink::merge(LaneId lane) const { lane_->merge(lane); }

void Sink::read_quoted(std::string_view lines, const Line& line) const {
  lane_->read_quoted(lines, line);
}

void Sink::describe_build(Build build, bool failed) const {
  lane_->account().describe_build(std::move(build), failed);
}

}  // namespace faultline
