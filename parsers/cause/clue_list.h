#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "parsers/cause/clue.h"
#include "parsers/input/line.h"

namespace faultline {

/// A point in a channel's output.
struct Mark {
  std::uint64_t tick = 0;
};

/// The unexplained clues and the last few lines of one channel, in bounded memory.
class ClueList {
 public:
  /// Past this many, those in the middle go: a cause is near the start of a cascade or the end.
  static constexpr std::size_t max_clues = 20'000;

  /// Call before anything else is done with a line.
  void begin_line() { ++tick_; }
  Mark mark() const { return {tick_}; }

  /// See Sink::add; with a negative `details` the message is complete.
  void add(Clue clue, int details);
  /// Offers the line to the latest clue as more of its message. True if that explains the line.
  bool continue_latest(const Line& line);
  /// Shows a "Caused by" line just below the headline of the clue whose stack it follows.
  void name_root_cause(std::string_view text, std::uint64_t position);
  void set_latest_indent(std::size_t indent) { latest_indent_ = indent; }
  bool has_clue_on(LineNumber line) const { return !clues_.empty() && clues_.back().line == line; }
  void remember_output(const Line& line, std::uint64_t position);

  /// Some tools name the place on a line of its own, a little above the error on `line`.
  void take_location_above(LineNumber line, Message& message) const;

  // Sink describes these.
  std::vector<Clue> claim_all(Mark mark);
  std::optional<Clue> claim(Mark mark);
  std::optional<Clue> claim_passed(Mark mark);
  void mark_survived(Mark mark);
  /// The last meaningful lines since `mark`, oldest first.
  std::vector<Clue> last_output(Mark mark) const;

  /// The clues since `mark` that have the parent of `program` as their span get the program.
  void move_into(const SpanPtr& program, Mark mark);

  /// Appends all of `other` as if it had just been printed.
  void absorb(ClueList other, std::uint64_t position);

  std::vector<Clue>& clues() { return clues_; }
  /// How many clues that stand alone were dropped.
  std::uint64_t dropped() const { return dropped_; }

 private:
  struct Output {
    std::string text;
    LineNumber line = 0;
    std::uint64_t position = 0;
    std::uint64_t tick = 0;
  };

  std::vector<Clue>::iterator first_since(Mark mark);
  void make_room();

  std::vector<Clue> clues_;
  std::array<Output, 16> outputs_;  // a ring
  std::size_t output_count_ = 0;
  std::uint64_t tick_ = 0;
  std::uint64_t dropped_ = 0;
  Mark survived_from_;  // the clues between these two have been marked as survived
  Mark survived_until_;
  int any_details_left_ = 0;
  int indented_details_left_ = 0;
  std::size_t latest_indent_ = 0;
};

}  // namespace faultline
