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
#include "parsers/core/position.h"

namespace faultline {

/// How a span ended, as its parser tells it.
struct Ending {
  /// If the parser leaves the outcome unknown, it is worked out from `totals`.
  Outcome outcome = Outcome::unknown;
  /// The runner's closing counts. They replace the counts of the programs inside the span.
  std::optional<Totals> totals;
  /// How many of the failures and errors in `totals` the log shows.
  std::uint64_t shown = 0;

  /// Whether the program stopped before its end, or the log did.
  bool cut_short = false;
  /// How many tests the program meant to run, or 0 if that is not known; and how many it ran or
  /// died in.
  std::uint64_t planned = 0;
  std::uint64_t ran = 0;
  /// Whether the program died before it could report tests that may have failed.
  bool may_hide_failures = false;
};

struct Span;
using SpanPtr = std::shared_ptr<Span>;

/// A part of a log: the whole, a job, a step or a program.
struct Span {
  enum class Level : std::uint8_t { log, job, step, program };
  /// How a span relates to an earlier one that failed and has the same parent, format and name.
  enum class Attempt : std::uint8_t {
    /// The two are unrelated programs, or there is no earlier one.
    first,
    /// The later span's result replaces the earlier one's.
    retry,
    /// The later span runs the same tests again, and the program fails if any repetition does.
    repetition,
    /// The later span may be a retry or another program, so its failures join the earlier one's and
    /// its passes excuse none.
    unproven,
  };

  // The parser sets these fields when it begins the span.

  Level level = Level::program;
  /// The name of the job, step or program. Empty if the log gives none.
  std::string name;
  Attempt attempt = Attempt::first;
  /// Whether it is a step that runs after the job's work is over.
  bool is_cleanup = false;

  // OpenSpans and LogState set the rest.

  /// The span around this one. Null for the log itself.
  SpanPtr parent;
  std::string_view format;
  /// Unique in the log.
  std::uint64_t id = 0;
  /// The id of the first attempt at the same program, which for most spans is their own.
  std::uint64_t series = 0;
  /// Whether it is a test runner's own session, so that what is printed in it is the tests' output.
  bool runs_tests = false;
  /// Whether it is all the output of one source that a line prefix names.
  bool is_source = false;
  /// Whether it has named a test that passed.
  bool names_passes = false;

  /// Unknown until the span fails or ends.
  Outcome outcome = Outcome::unknown;
  Ending ending;
  /// Whether a retry has passed a test that failed in this span.
  bool was_retried = false;
  /// Its own counts, or else the sum of those of the spans inside it.
  std::optional<Totals> totals;
  /// The failed tests in this span and in the closed spans inside it, as indices for TestResults.
  std::vector<std::size_t> failures;

  /// Where the span started, and where it failed or ended.
  Position start;
  Position end;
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
  /// This span or the nearest one around it that passed, or null. Nothing that happened in such a
  /// span fails the log. A test runner's own session is never returned: its counts do not have that
  /// power.
  const Span* passed_around() const;
  /// How many failures its runner counts that the log does not show.
  std::uint64_t unshown() const;
  /// See Failure::scope.
  std::string scope() const;
};

}  // namespace faultline
