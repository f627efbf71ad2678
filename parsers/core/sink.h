#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "faultline/log_parser.h"
#include "parsers/cause/clue_list.h"
#include "parsers/core/span.h"
#include "parsers/input/line.h"

namespace faultline {

class Channel;

/// Where one parser reports what it has read. It can end only the spans that it began, and cannot
/// see or change what other parsers have reported. A copy reports to the same place.
class Sink {
 public:
  Sink(Channel& channel, std::size_t format) : channel_(&channel), format_(format) {}

  const ParseOptions& options() const;
  /// Lists the format in the report. Call it once the parser is sure.
  void recognise() const;

  // Jobs and steps, for CI systems. Beginning or failing one ends all the programs that were
  // running.

  void begin_job() const;
  /// Records the outcome that the CI system gives for the job. A failure is never taken back.
  void conclude_job(Outcome outcome) const;
  /// Begins a step. The step before it passed, unless `fail_step`, `doubt_step` or `cut_step` was
  /// called for it.
  void begin_step(std::string_view name, bool is_cleanup = false) const;
  /// Fails the step and its job. `name` is for a step that has none yet. A driver may call this
  /// too, when the log starts after its own span did.
  void fail_step(std::string_view name = "") const;
  /// Fails the step and its job, with the reason that the CI system gives as `clue`.
  void fail_step(Clue clue, std::string_view name = "") const;
  /// Records that the log does not show whether the step failed.
  void doubt_step() const;
  /// Records that the log ends in the middle of the step.
  void cut_step() const;

  // The spans of drivers and runners. A runner has one at a time, which its first result begins if
  // it has not. A span that is still open when its parser has finished ends with no outcome.

  /// Begins a span, of which only `level`, `name`, `attempt` and `is_cleanup` need be set. A
  /// driver's span first ends the output before it, as `end_output` does.
  void begin_span(Span span) const;
  /// Begins a span for a runner that knows only now that the output since `start` was its own.
  void begin_span(Span span, Mark start) const;
  /// Ends the parser's innermost span, and all that was running inside it.
  void end_span(const Ending& ending) const;
  bool has_span() const;
  /// Whether a test has failed in the parser's innermost span, or in one inside it that has ended.
  bool holds_failure() const;
  /// Records that the program which has just failed is being run again, so that the next program's
  /// span is a retry.
  void announce_retry() const;

  // Tests, which belong to the parser's innermost span.

  void pass_test(std::string_view name, Duration duration = {}) const;
  /// Records a pass, or a failure if the test's output since `mark` overrules the pass.
  void pass_test(std::string_view name, Duration duration, Mark mark) const;
  /// Records that a test which failed earlier in the span has now passed on a retry.
  void pass_retry(std::string_view name) const;
  void skip_test(std::string_view name, Duration duration = {}) const;
  void fail_test(Failure failure) const;
  /// Records a failure, which the best clue in the test's output since `mark` may explain.
  void fail_test(Failure failure, Mark mark) const;
  /// Sets a test's duration, for runners that print durations apart from results.
  void set_duration(std::string_view name, Duration duration) const;

  // Clues.

  /// Adds a clue. The next `details` lines join its message, and after those a few more if they are
  /// indented. With `no_details` the message is complete.
  void add(Clue clue, int details = no_details) const;
  /// The point just after the present line.
  Mark mark() const;
  /// The point just before the present line.
  Mark mark_before() const { return {mark().tick - 1}; }
  /// Takes the output since `mark` as one test's: removes its clues and returns them.
  std::vector<Clue> claim_all(Mark mark) const;
  /// As `claim_all`, but returns only the best clue, if there is one.
  std::optional<Clue> claim(Mark mark) const;
  /// As `claim`, for a test that passed: returns a clue only if it overrules the pass.
  std::optional<Clue> claim_passed(Mark mark) const;
  /// The last line since `mark` that is not a separator, a stack frame or an echoed command, as a
  /// weak clue. Empty if there is none.
  std::optional<Clue> last_output(Mark mark) const;
  /// Records that the script went on after every clue since `mark`, which makes them unlikely
  /// causes.
  void mark_survived(Mark mark) const;
  /// The same for the clues between two marks, of which `from` must not be the later.
  void mark_survived(Mark from, Mark until) const;
  /// As `mark_survived`, for the output of the last command that a shell's `set -x` printed.
  void tolerate_traced_command() const;

  // The output inside a CI system or a driver.

  /// Whether a runner is in the middle of a test or its report, where any line may be a test's.
  bool is_in_test_output() const;
  /// Finishes the runners' and details' parsers, because the program that was printing has ended.
  void end_output() const;
  /// Feeds the runners' parsers `lines`, which the log's `line` holds in escaped form.
  void read_quoted(std::string_view lines, const Line& line) const;
  /// Finishes another channel, whose output was that of the present span.
  void merge(ChannelId channel) const;
  void describe_build(Build build, bool failed) const;

 private:
  Channel* channel_;
  std::size_t format_;  // an index in all_formats()
};

}  // namespace faultline
