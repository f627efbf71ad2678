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
  /// The line says only that something failed: an exit code, `make: ***`.
  status,
  /// The line says next to nothing: it is among the last things printed, or only counts the errors.
  output,
  /// The line is worded as an error, but is no error that faultline knows.
  vague,
  /// A specific error, which a program may survive.
  error,
  /// An error that ends the program that prints it.
  fatal,
};

/// Why a line that is worded as an error is probably none.
enum class Harmless : std::uint8_t {
  /// Nothing suggests that it is harmless.
  no,
  /// It has a phrase such as "retrying" or "no errors", which a real error may have too.
  phrase,
  /// It is a warning, which may be all that a failing tool says.
  warning,
  /// It is no message about the job: an echoed command, quoted source, a tool's closing advice.
  aside,
};

/// A line that may explain a failure. ranking.h scores the clues of a log to find its cause.
struct Clue {
  /// What kind of line it is, where that matters beyond its strength.
  enum class Origin : std::uint8_t { message, exit_code, traceback, last_output };

  Message message;
  LineNumber line = 0;
  Kind kind = Kind::other;
  Strength strength = Strength::error;
  /// The id of the rule or parser that found the clue, and its advice, which may be empty. Both
  /// view text that outlives the log.
  std::string_view rule;
  std::string_view hint;
  Origin origin = Origin::message;
  Harmless harmless = Harmless::no;
  /// Whether it is so surely harmless that it counts only where a failure needs a line to blame.
  bool is_only_a_guess = false;
  /// Whether it began with a heading, whose place the next line takes.
  bool is_heading = false;
  /// Whether it often only follows from an earlier error, as a missing file does.
  bool is_symptom = false;
  /// Whether it is a failure in its own right beside others of its kind, as a compiler's errors
  /// are.
  bool stands_alone = false;
  /// Whether it fails a test that the runner calls passed, as a sanitizer's report does.
  bool overrules_pass = false;
  /// Whether it fails a run after the tests are over, as a coverage threshold does. Such a clue is
  /// never taken for a test's output.
  bool after_tests = false;
  /// Whether it is only a CI system's or a driver's notice that its span failed, which any failure
  /// inside the span explains.
  bool is_verdict = false;
  /// Whether the program was stopped from outside, so that the running test is not to blame.
  bool spares_test = false;
  /// Whether it says that the job was cancelled, as when another job of its matrix fails.
  bool is_cancellation = false;
  /// The test that a stack trace shows running, or empty.
  std::string test;

  // The sink fills in the rest.

  /// Whether a CI system or a driver printed it, so that it is no part of a runner's output.
  bool is_from_wrapper = false;
  /// Whether the script went on after it.
  bool survived = false;
  Position position;
  /// When it was added, on the same clock as Mark.
  std::uint64_t tick = 0;
  /// The innermost span that it was printed in.
  SpanPtr span;

  /// Whether it only counts failures, or says that there were some.
  bool is_tally() const { return strength == Strength::output && origin != Origin::last_output; }
  /// Whether it is a specific error, or a tally that calls itself an error.
  bool states_error() const;
  /// Whether it shows that a program was killed, crashed or ran out of time.
  bool is_death() const { return kind == Kind::crash || kind == Kind::timeout; }
};

/// Values for the `details` of a clue that is being added: its message is complete, or only
/// indented lines may continue it.
constexpr int no_details = -1;
constexpr int only_indented_details = 0;

/// A clue whose whole message is `text`.
Clue make_clue(std::string_view text, LineNumber line, Strength strength, Kind kind,
               std::string_view rule);

/// Sets the message's location, site and gist from the pattern's capture groups `file`, `line` and
/// `gist`. Returns false if the pattern names no group or does not match.
bool take_groups(const Pattern& pattern, std::string_view text, Message& message);

/// The clue in a line that reports an exit code. The codes that mean a signal or a timeout say
/// more than the others.
Clue exit_code_clue(std::string_view text, LineNumber line, std::uint64_t code);

Failure failure_from(const Clue& clue);

/// Of the clues that a program or a test printed, the one that best explains its failure. `clues`
/// must not be empty.
const Clue& most_telling(std::span<const Clue> clues);

/// Replaces a test's message with a clue from its own output, if the clue says more: it overrules a
/// pass, the test has no message, or the clue is specific and the message only an exit status.
void explain(Failure& failure, const Clue& clue);

}  // namespace faultline
