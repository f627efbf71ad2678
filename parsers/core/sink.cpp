#include "parsers/core/sink.h"

#include "parsers/core/channel.h"

namespace faultline {

const ParseOptions& Sink::options() const { return channel_->log_state().options(); }
void Sink::recognise() const { channel_->log_state().recognise(all_formats()[format_].name); }

void Sink::begin_job() const { channel_->begin_job(""); }
void Sink::conclude_job(Outcome outcome) const { channel_->spans().conclude_job(outcome); }

void Sink::begin_step(std::string_view name, bool is_cleanup) const {
  channel_->end_programs();
  channel_->spans().begin_step(name, is_cleanup);
}

void Sink::fail_step(std::string_view name) const {
  // Ending the programs destroys every driver, and the caller may be one.
  if (all_formats()[format_].layer == Layer::ci_system) {
    channel_->end_programs();
  } else {
    end_output();
  }
  channel_->spans().fail_step(name);
}

void Sink::fail_step(Clue clue, std::string_view name) const {
  channel_->spans().name_step(name);
  add(std::move(clue));  // first, so that a runner can blame the test that was running
  fail_step();
}

void Sink::doubt_step() const {
  channel_->log_state().note_doubt();
  channel_->spans().set_step_ending({});
}

void Sink::cut_step() const { channel_->spans().set_step_ending({.cut_short = true}); }

void Sink::begin_span(Span span) const { begin_span(std::move(span), mark()); }

void Sink::begin_span(Span span, Mark start) const {
  if (all_formats()[format_].layer != Layer::runner) end_output();
  channel_->spans().begin(format_, std::move(span), start);
}

void Sink::end_span(const Ending& ending) const {
  if (all_formats()[format_].layer != Layer::runner) channel_->end_programs_inside(format_);
  channel_->spans().end(format_, ending);
}

bool Sink::has_span() const { return channel_->spans().innermost_of(format_) != nullptr; }

bool Sink::holds_failure() const {
  const Span* span = channel_->spans().innermost_of(format_);
  return span != nullptr && !span->failures.empty();
}

void Sink::announce_retry() const { channel_->spans().announce_retry(); }

void Sink::pass_test(std::string_view name, Duration duration) const {
  channel_->log_state().pass_test(*channel_->spans().for_tests_of(format_), name, duration);
}

void Sink::pass_test(std::string_view name, Duration duration, Mark mark) const {
  const std::optional<Clue> report = claim_passed(mark);
  if (!report) return pass_test(name, duration);
  Failure failure{.test = std::string(name), .duration = duration};
  explain(failure, *report);
  fail_test(std::move(failure));
}

void Sink::pass_retry(std::string_view name) const {
  channel_->log_state().pass_retry(*channel_->spans().for_tests_of(format_), name);
}

void Sink::skip_test(std::string_view name, Duration duration) const {
  channel_->log_state().tests().add_result(name, TestStatus::skipped, duration);
}

void Sink::fail_test(Failure failure) const {
  if (failure.line == 0) failure.line = channel_->spans().line();
  if (all_formats()[format_].layer == Layer::driver) channel_->spans().drop_last_output();
  channel_->log_state().tests().add_failure(channel_->spans().for_tests_of(format_),
                                            std::move(failure));
}

void Sink::fail_test(Failure failure, Mark mark) const {
  if (const std::optional<Clue> clue = claim(mark)) explain(failure, *clue);
  fail_test(std::move(failure));
}

void Sink::set_duration(std::string_view name, Duration duration) const {
  channel_->log_state().tests().set_duration(name, duration);
}

void Sink::add(Clue clue, int details) const {
  const Layer layer = all_formats()[format_].layer;
  clue.is_from_wrapper |= layer == Layer::ci_system || layer == Layer::driver;
  channel_->spans().add(std::move(clue), details);
}

Mark Sink::mark() const { return channel_->clues().mark(); }
std::vector<Clue> Sink::claim_all(Mark mark) const { return channel_->clues().claim_all(mark); }
std::optional<Clue> Sink::claim(Mark mark) const { return channel_->clues().claim(mark); }
std::optional<Clue> Sink::claim_passed(Mark mark) const {
  return channel_->clues().claim_passed(mark);
}

std::optional<Clue> Sink::last_output(Mark mark) const {
  std::vector<Clue> lines = channel_->clues().last_output(mark);
  if (lines.empty()) return std::nullopt;
  return std::move(lines.back());
}

void Sink::mark_survived(Mark mark) const { channel_->clues().mark_survived(mark); }
void Sink::mark_survived(Mark from, Mark until) const {
  channel_->clues().mark_survived(from, until);
}

void Sink::tolerate_traced_command() const {
  channel_->clues().tolerate_traced_command(channel_->spans().top_start());
}

bool Sink::is_in_test_output() const { return channel_->is_captured_by_runner(); }
void Sink::end_output() const { channel_->end_output(); }
void Sink::merge(ChannelId channel) const { channel_->merge(channel); }

void Sink::read_quoted(std::string_view lines, const Line& line) const {
  channel_->read_quoted(lines, line);
}

void Sink::describe_build(Build build, bool failed) const {
  channel_->log_state().describe_build(std::move(build), failed);
}

}  // namespace faultline
