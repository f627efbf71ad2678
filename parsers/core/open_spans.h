#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "parsers/cause/clue_list.h"
#include "parsers/core/log_state.h"
#include "parsers/rules/rule_book.h"

namespace faultline {

/// The spans that are open in one channel. Those of CI systems and drivers form a stack, and each
/// runner may have one more on top of it. Formats are indices in all_formats(). The channel sees to
/// it that the parsers inside a span have finished before the span ends.
class OpenSpans {
 public:
  /// `parent` is null for the main channel, which starts in a job and a step that have no names.
  OpenSpans(LogState& log_state, ClueList& clues, const RuleBook& rules, SpanPtr parent);

  LineNumber line() const { return line_; }
  void set_line(LineNumber line) { line_ = line; }
  const SpanPtr& root() const { return stack_.front().span; }
  const SpanPtr& top() const { return stack_.back().span; }
  /// Where the top span began.
  Mark top_start() const { return stack_.back().start; }

  /// Gives the clue its line, position and span, and adds it to the channel's clues. `details` is
  /// as for Sink::add.
  void add(Clue clue, int details);

  // These implement Sink's methods for jobs, steps and spans, which sink.h describes.
  void begin_job(std::string_view name);
  void conclude_job(Outcome outcome);
  void begin_step(std::string_view name, bool is_cleanup);
  void name_step(std::string_view name);
  void fail_step(std::string_view name);
  void set_step_ending(const Ending& ending) { step_ending_ = ending; }
  void begin(std::size_t format, Span span, Mark start);
  void end(std::size_t format, const Ending& ending);
  void announce_retry();

  /// Records that the output so far belongs to a failure, so that `keep_last_output` skips it.
  void drop_last_output() { output_kept_ = clues_.mark(); }

  /// The innermost open span that this format began, or null.
  const Span* innermost_of(std::size_t format) const;
  /// The span that the format's tests belong to: its innermost open one, begun now if it has none.
  const SpanPtr& for_tests_of(std::size_t format);
  /// The format of the driver that began the top span. Empty for a job, a CI system's step or the
  /// root.
  std::optional<std::size_t> top_owner() const { return stack_.back().owner; }

  /// Ends every span. The root becomes part of `parent`, which is null for the main channel.
  void end_all(SpanPtr parent);

 private:
  struct Open {
    SpanPtr span;
    Mark start;
    /// The format that began the span. Empty for a job, a CI system's step or the root.
    std::optional<std::size_t> owner;
  };

  void push(Span span, std::optional<std::size_t> owner, Mark start);
  SpanPtr open(Span span, std::optional<std::size_t> owner);
  void pop(const Ending& ending);
  void end_step(Outcome otherwise);
  void end_job();
  void close(const Open& open, const Ending& ending);
  bool is_in_step() const { return !top_owner() && top()->level == Span::Level::step; }
  /// Turns the top span's last lines into weak clues, in case no error explains its failure.
  void keep_last_output();

  LogState& log_state_;
  ClueList& clues_;
  const RuleBook& rules_;
  std::vector<Open> stack_;
  /// The open span of each runner, by format.
  std::vector<std::optional<Open>> runners_;
  /// The runner's span that ended last, or null.
  SpanPtr last_runner_;
  std::optional<Ending> step_ending_;
  Outcome job_outcome_ = Outcome::unknown;
  std::optional<LineNumber> last_failure_line_;  // where the last program ended, if it failed
  bool is_retry_announced_ = false;
  /// Output before this mark is among the clues already, or belongs to a failure.
  Mark output_kept_;
  LineNumber line_ = 0;
};

}  // namespace faultline
