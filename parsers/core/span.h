// A log is a tree of spans: jobs hold steps, steps hold programs, and programs hold tests or other
// programs. Any level may be missing or repeat. A span points to its parent and not to its
// children, so one that passed is freed as it closes, unless a clue or a failure still refers to
// it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "faultline/report.h"

namespace faultline {

/// How a span ended, as its parser tells it.
struct Ending {
  /// Left unknown, it follows from `totals`.
  Outcome outcome = Outcome::unknown;
  /// The runner's closing counts. They replace the counts of the programs inside the span.
  std::optional<Totals> totals;
  /// How many of the failures and errors in `totals` the log shows.
  std::uint64_t shown = 0;

  /// It stopped before its end, or the log does.
  bool cut_short = false;
  /// How many tests it meant to run, and how many it ran or died in. 0 planned means not known.
  std::uint64_t planned = 0;
  std::uint64_t ran = 0;
  /// It died before it could report tests that may have failed.
  bool may_hide_failures = false;
};

struct Span;
using SpanPtr = std::shared_ptr<Span>;

struct Span {
  enum class Level : std::uint8_t { log, job, step, program };
  /// How it relates to the last span of the same format and name in its parent, if that one failed.
  enum class Attempt : std::uint8_t {
    /// Not at all: it is another program.
    first,
    /// It replaces that one's result.
    retry,
    /// It runs the same tests again, and the program fails if any repetition does.
    repetition,
    /// It may be a retry or another program, so its failures join that one's and its passes do not.
    unproven,
  };

  // What its parser says when it begins.

  Level level = Level::program;
  /// May be empty.
  std::string name;
  Attempt attempt = Attempt::first;
  /// It is a step that runs after the job's work is over.
  bool is_cleanup = false;

  // The rest belongs to the channels and the log_state.

  /// Null for the log itself.
  SpanPtr parent;
  std::string_view format;
  /// Unique in the log. All attempts at one program have the id of the first as their series.
  std::uint64_t id = 0;
  std::uint64_t series = 0;
  /// It is a test runner's own session, so what is printed in it is the tests' output.
  bool runs_tests = false;
  /// It has named a test that passed.
  bool names_passes = false;

  /// Unknown while it is open.
  Outcome outcome = Outcome::unknown;
  Ending ending;
  /// It failed, but a retry has passed a test that failed in it.
  bool was_retried = false;
  /// Its own counts, or else the sum of those of the spans inside it.
  std::optional<Totals> totals;
  /// The failed tests in it and in the spans inside it that have closed, as TestResults numbers
  /// them.
  std::vector<std::size_t> failures;

  /// Positions (see Clue) of its start, and of its failure or end.
  std::uint64_t start = 0;
  std::uint64_t end = 0;
  /// The line on which it failed or ended.
  LineNumber end_line = 0;

  /// This span or the nearest one around it that satisfies `accept`, or null.
  template <typename Predicate>
  const Span* enclosing(Predicate accept) const {
    const Span* span = this;
    while (span != nullptr && !accept(*span)) span = span->parent.get();
    return span;
  }

  bool is_within(const Span& other) const;
  /// The innermost step around it, or the log if there is none.
  const Span& step() const;
  /// The nearest job, step or wrapped program around it that passed, or null. Nothing that happened
  /// in such a span fails the log. A runner's own counts do not have that power.
  const Span* passed_around() const;
  /// Failures that its runner counts and the log does not show.
  std::uint64_t unshown() const;
  /// See Failure::scope.
  std::string scope() const;
};

}  // namespace faultline
