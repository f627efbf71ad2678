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

  // Jobs and steps, for CI systems. Each ends all that was running inside the present one.

  void begin_job() const;
  /// The CI system's own word on the job. A failure is never taken back.
  void conclude_job(Outcome outcome) const;
  /// The present step passed, unless one of the next functions was called for it.
  void begin_step(std::string_view name, bool is_cleanup = false) const;
  /// The step failed, and so did the job. `name` is for a step that has none yet. A driver may call
  /// it too, when the log starts after its own span did.
  void fail_step(std::string_view name = "") const;
  /// The same, where `clue` is the CI system's word on why.
  void fail_step(Clue clue, std::string_view name = "") const;
  /// The log does not show whether the step failed.
  void doubt_step() const;
  /// The log ends in the middle of the step.
  void cut_step() const;

  // The spans of drivers and runners. A runner has one at a time, which its first result begins if
  // it has not. A span that is still open when its parser has finished ends with no outcome.

  /// Only the fields that a parser gives are read. A driver's span ends the output before it.
  void begin_span(Span span) const;
  /// The same for a runner that knows only now that the output since `start` was its own.
  void begin_span(Span span, Mark start) const;
  /// Ends the parser's innermost span, and all that was running inside it.
  void end_span(const Ending& ending) const;
  bool has_span() const;
  /// Whether a test has failed in the parser's innermost span, or in one inside it that has ended.
  bool holds_failure() const;
  /// A wrapper or a runner has said that the program which has just failed is being run again.
  void announce_retry() const;

  // Tests, which belong to the parser's innermost span.

  void pass_test(std::string_view name, Duration duration = {}) const;
  /// The same, unless the test's output since `mark` overrules the pass.
  void pass_test(std::string_view name, Duration duration, Mark mark) const;
  /// The test failed earlier in the span, and has now passed on a retry.
  void pass_retry(std::string_view name) const;
  void skip_test(std::string_view name, Duration duration = {}) const;
  void fail_test(Failure failure) const;
  /// The same, for a failure that the test's output since `mark` may explain.
  void fail_test(Failure failure, Mark mark) const;
  /// For runners that give durations apart from results.
  void set_duration(std::string_view name, Duration duration) const;

  // Clues.

  /// The next `details` lines are added to its message, and after those any that are indented.
  /// With a negative number the message is complete.
  void add(Clue clue, int details = -1) const;
  /// The point just after the present line.
  Mark mark() const;
  /// The point just before it.
  Mark mark_before() const { return {mark().tick - 1}; }
  /// Output since `mark` was a test's: removes its clues and returns them.
  std::vector<Clue> claim_all(Mark mark) const;
  /// The same, but returns only the best, if there is one.
  std::optional<Clue> claim(Mark mark) const;
  /// The same for output that ended well: returns only a clue that overrules a pass.
  std::optional<Clue> claim_passed(Mark mark) const;
  /// The last meaningful line since `mark`.
  std::optional<Clue> last_output(Mark mark) const;
  /// The script went on from every clue since `mark`.
  void mark_survived(Mark mark) const;

  // The output inside a CI system or a driver.

  /// Whether a runner is in the middle of a test or its report, where any line may be a test's.
  bool is_in_test_output() const;
  /// The program inside has ended: its parsers finish.
  void end_output() const;
  /// Shows the runners lines that `line` holds in escaped form.
  void read_quoted(std::string_view lines, const Line& line) const;
  /// Finishes another channel, whose output was that of the present span.
  void merge(ChannelId channel) const;
  void describe_build(Build build, bool failed) const;

 private:
  Channel* channel_;
  std::size_t format_;  // an index in all_formats()
};

}  // namespace faultline
