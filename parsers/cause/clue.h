#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/pattern.h"
#include "faultline/report.h"
#include "parsers/core/span.h"

namespace faultline {

/// How much a line says about why something failed.
enum class Strength : std::uint8_t {
  /// Only that it failed: an exit code, `make: ***`.
  status,
  /// Next to nothing: it is among the last things printed, or only counts the errors.
  output,
  /// It uses the words of an error.
  vague,
  /// A specific error, which a program may survive.
  error,
  /// An error that ends the program that prints it.
  fatal,
};

/// A line that may explain a failure.
struct Clue {
  Message message;
  LineNumber line = 0;
  Kind kind = Kind::other;
  Strength strength = Strength::error;
  /// What found it. Both view text that outlives the log.
  std::string_view rule;
  std::string_view hint;
  /// It is a failure in its own right beside others of its kind, as a compiler's errors are.
  bool stands_alone = false;
  /// It fails a test even if the runner calls that test passed, as a sanitizer's report does.
  bool overrules_pass = false;
  /// It fails a run whose tests have passed, as a coverage floor does, so no test can claim it.
  bool after_tests = false;
  /// It is a CI system's or a driver's word that its span failed, so any failure inside the span
  /// explains it.
  bool is_verdict = false;
  /// The output was stopped from outside, so the test that was running is not to blame.
  bool spares_test = false;
  /// The job was cancelled, as it is when another job of its matrix fails.
  bool is_cancellation = false;
  /// The test that a stack trace shows running.
  std::string test;

  // The sink fills in the rest.

  /// A CI system or a driver said it, so it is no part of a runner's output.
  bool is_from_wrapper = false;
  /// The script went on from it.
  bool survived = false;
  /// How many lines of ordinary output came before. Errors and their details do not count, so
  /// distances measure how much the job got done in between.
  std::uint64_t position = 0;
  std::uint64_t tick = 0;
  /// The innermost one that it was printed in.
  SpanPtr span;

  /// It shows that a program was killed, crashed or ran out of time.
  bool is_death() const { return kind == Kind::crash || kind == Kind::timeout; }
};

/// A clue whose whole message is `text`.
Clue make_clue(std::string_view text, LineNumber line, Strength strength, Kind kind,
               std::string_view rule);

/// Sets the location and gist from the groups `file`, `line` and `gist`. False if the pattern names
/// no group or does not match.
bool take_groups(const Pattern& pattern, std::string_view text, Message& message);

/// The clue in a line that reports an exit code. The codes that mean a signal or a timeout say
/// more than the others.
Clue exit_code_clue(std::string_view text, LineNumber line, std::uint64_t code);

Failure failure_from(const Clue& clue);

/// The clue that best explains a program or a test, of those that it printed. There must be one.
const Clue& most_telling(std::span<const Clue> clues);

/// Lets a clue from a test's own output speak for it, when the clue is a crash, the test has no
/// message, or its message is only a child's exit status.
void explain(Failure& failure, const Clue& clue);

}  // namespace faultline
