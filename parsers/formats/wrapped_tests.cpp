#include "parsers/formats/wrapped_tests.h"

#include <utility>

namespace faultline {

void WrappedTests::begin_run(Span::Attempt attempt) {
  if (std::exchange(is_running_, true)) return;
  sink_.begin_span({.attempt = attempt});
  failed_.clear();
}

void WrappedTests::begin_program(const std::string& name, Span::Attempt attempt) {
  begin_run();
  if (program_) leave();
  sink_.begin_span({.name = name, .attempt = attempt});
  program_ = name;
  output_ = sink_.mark();
}

void WrappedTests::pass(Duration duration) {
  sink_.end_output();
  sink_.pass_test(program_.value_or(""), duration, output_);
  end_program(Outcome::passed);
}

void WrappedTests::skip() {
  sink_.skip_test(program_.value_or(""));
  end_program(Outcome::passed);
}

void WrappedTests::fail(Failure failure, std::optional<Clue> ending) {
  constexpr std::size_t max_programs = 200'000;
  if (ending) {
    ending->message.site = failure.test;
    failure.kind = ending->kind;
    sink_.add(*ending);
  }
  sink_.end_output();
  if (failed_.size() < max_programs) failed_.insert(failure.test);
  if (!sink_.holds_failure()) fail_as_one_test(std::move(failure));
  end_program(Outcome::failed);
}

void WrappedTests::fail_as_one_test(Failure failure) {
  const std::string name = failure.test;
  const std::vector<Clue> clues = sink_.claim_all(output_);
  const Clue* best = clues.empty() ? nullptr : &most_telling(clues);
  if (best != nullptr) {
    explain(failure, *best);
  } else if (const std::optional<Clue> last = sink_.last_output(output_)) {
    explain(failure, *last);
  }
  sink_.fail_test(std::move(failure));
  for (const Clue& clue : clues) {
    if (&clue == best || clue.strength < Strength::error) continue;
    // A wrapper's line has counts and times that differ from run to run.
    Message message = clue.is_from_wrapper ? Message{.text = clue.message.gist} : clue.message;
    sink_.fail_test({.test = name, .line = clue.line, .message = std::move(message)});
  }
}

bool WrappedTests::leave() {
  sink_.end_output();
  const bool holds_failure = sink_.holds_failure();
  end_program(Outcome::unknown);
  return holds_failure;
}

void WrappedTests::end_program(Outcome outcome) {
  if (std::exchange(program_, std::nullopt)) sink_.end_span({outcome});
}

void WrappedTests::end_run(const Ending& ending) {
  begin_run();
  if (program_) leave();
  sink_.end_span(ending);
  is_running_ = false;
}

}  // namespace faultline
