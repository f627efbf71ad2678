#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "parsers/cause/clue.h"
#include "parsers/input/line.h"

namespace faultline {

/// A point in a channel's output. The tick goes up with each line.
struct Mark {
  std::uint64_t tick = 0;
};

/// The clues of one channel that no test has claimed, and its last few lines, in bounded memory.
class ClueList {
 public:
  /// Past this many clues, some in the middle are dropped: a cause is near the start or the end.
  static constexpr std::size_t max_clues = 20'000;

  ClueList() = default;
  ClueList(const ClueList&) = delete;
  ClueList& operator=(const ClueList&) = delete;
  ~ClueList() = default;

  /// Call before anything else is done with a line.
  void begin_line() { ++tick_; }
  Mark mark() const { return {tick_}; }

  /// Adds a clue of the present line. `details` is as for Sink::add.
  void add(Clue clue, int details);
  /// Keeps a clue that is only a guess. No test claims it, and only the latest few are kept.
  void add_guess(Clue clue);
  /// Offers the line to the latest clue as more of its message. Returns true if the line is one of
  /// the `details` that the clue asked for, and so needs no rule.
  bool continue_latest(const Line& line) {
    return (any_details_left_ > 0 || indented_details_left_ > 0) && take_detail(line);
  }
  /// Shows a "Caused by" line just below the headline of the clue whose stack it follows.
  void name_root_cause(std::string_view text, Position position);
  /// Sets the indentation of the latest clue's line. Lines that are indented further continue it.
  void set_latest_indent(std::size_t indent) { latest_indent_ = indent; }
  bool has_clue_on(LineNumber line) const { return !clues_.empty() && clues_.back().line == line; }
  /// Keeps a line that is no clue, for `last_output` and `take_location_above`. Its text must last
  /// until the next `copy_output`.
  void remember_output(const Line& line, Position position) {
    Output& slot = outputs_[output_count_++ % outputs_.size()];
    slot.text = line.text;
    slot.line = line.number;
    slot.position = position;
    slot.tick = tick_;
    if (line.text.starts_with("+ ") || line.text.starts_with("++")) note_traced_command(line.text);
  }
  /// Copies the text of the lines that are still remembered, so that their window can be destroyed.
  void copy_output();

  /// Sets the message's location if a line a little above `line` names one, as some tools print it.
  void take_location_above(LineNumber line, Message& message) const;

  // These five implement Sink's methods of the same names, which sink.h describes.
  std::vector<Clue> claim_all(Mark mark);
  std::optional<Clue> claim(Mark mark);
  std::optional<Clue> claim_passed(Mark mark);
  void mark_survived(Mark mark);
  void mark_survived(Mark from, Mark until);
  /// Marks as survived the clues since `step_start` that the last traced command printed, and the
  /// outages before it.
  void tolerate_traced_command(Mark step_start);
  /// The last meaningful lines since `mark`, oldest first.
  std::vector<Clue> last_output(Mark mark) const;

  /// Moves the clues since `mark` from the parent span of `program` into `program`.
  void move_into(const SpanPtr& program, Mark mark);

  /// Appends the clues and last lines of `other` as if they had just been printed, at `position`.
  void absorb(ClueList&& other, Position position);

  std::vector<Clue>& clues() { return clues_; }
  const std::vector<Clue>& clues() const { return clues_; }
  const std::deque<Clue>& guesses() const { return guesses_; }
  /// How many clues with `stands_alone` were dropped to stay within `max_clues`.
  std::uint64_t dropped() const { return dropped_; }

 private:
  struct Output {
    /// Views the log's line until `copy_output`, and then `copy`.
    std::string_view text;
    std::string copy;
    LineNumber line = 0;
    Position position;
    std::uint64_t tick = 0;

    std::string_view kept_text() const;
  };

  bool take_detail(const Line& line);
  std::vector<Clue>::iterator first_since(Mark mark);
  void note_traced_command(std::string_view command);
  void make_room();

  std::vector<Clue> clues_;
  std::deque<Clue> guesses_;
  std::array<Output, 16> outputs_;  // a ring
  std::size_t output_count_ = 0;
  std::size_t copied_count_ = 0;  // `output_count_` at the last `copy_output`
  std::uint64_t tick_ = 0;
  std::uint64_t dropped_ = 0;
  Mark survived_from_;  // the clues between these two have been marked as survived
  Mark survived_until_;
  Mark last_trace_;             // the last command that a shell's `set -x` printed
  Mark last_work_;              // one that handled no error; the outages before it have been marked
  Mark tolerated_until_;        // how far tolerate_traced_command has looked
  bool awaits_reason_ = false;  // the latest clue is a heading, and its next line has not come
  int any_details_left_ = 0;
  int indented_details_left_ = 0;
  std::size_t latest_indent_ = 0;
};

}  // namespace faultline
