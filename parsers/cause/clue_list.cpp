#include "parsers/cause/clue_list.h"

#include <algorithm>

#include "base/arithmetic.h"
#include "base/pattern.h"
#include "base/text.h"
#include "parsers/cause/wording.h"

namespace faultline {
namespace {

constexpr int max_indented_details = 8;
constexpr std::size_t max_output_bytes = 400;

/// Whether the line has words, and is not a stack frame or an echoed command.
bool is_meaningful(std::string_view text) {
  constexpr int min_letters = 4;
  int letters = 0;
  const auto is_enough = [&](char c) { return is_letter(c) && ++letters == min_letters; };
  return std::ranges::any_of(text, is_enough) &&
         !starts_with_any(trim_left(text), {"+ ", "++", "$ ", "at ", "[command]", "##["});
}

void set_place(const Pattern::Groups& file_and_line, Message& message) {
  message.location = concat({file_and_line[1], ":", file_and_line[2]});
  message.site = file_name_of(file_and_line[1]);
}

/// Where `position` would be if output that ended at `end` had ended at `new_end`, further on.
Position moved(Position position, Position end, Position new_end) {
  return {position.lines + remainder_of(new_end.lines, end.lines),
          position.shapes + remainder_of(new_end.shapes, end.shapes)};
}

/// Some tools name the place on a line of its own, below the error.
void take_location(std::string_view text, Message& message) {
  static const Pattern place(R"(^(?:--> |at (?:.* \()?)([^\s():]+\.\w+):(\d+))");
  if (!message.location.empty() || !starts_with_any(text, {"--> ", "at "})) return;
  if (const auto found = place.find(text)) set_place(*found, message);
}

void add_to_gist(std::string_view text, Message& message) {
  message.gist = concat({message.gist_or_headline(), " ", text});
  message.gist.resize(clip(message.gist, Message::max_bytes).size());
}

/// Marks the clue as survived, unless it is known to have failed a step or a program.
void note_survival(Clue& clue) {
  const Span* failed = clue.span->enclosing(
      [](const Span& span) { return span.outcome == Outcome::failed && !span.runs_tests; });
  if (!clue.after_tests && (failed == nullptr || failed->level == Span::Level::job)) {
    clue.survived = true;
  }
}

}  // namespace

void ClueList::add(Clue clue, int details) {
  if (clues_.size() >= max_clues) make_room();
  clue.tick = tick_;
  awaits_reason_ = clue.is_heading && details > 0;
  clues_.push_back(std::move(clue));
  any_details_left_ = details;
  indented_details_left_ = details < 0 ? 0 : max_indented_details;
  latest_indent_ = npos;
}

void ClueList::add_guess(Clue clue) {
  constexpr std::size_t max_guesses = 32;
  if (guesses_.size() == max_guesses) guesses_.pop_front();
  clue.is_only_a_guess = true;
  clue.stands_alone = false;
  guesses_.push_back(std::move(clue));
}

void ClueList::make_room() {
  const auto first = clues_.begin() + max_clues / 2;
  const auto last = first + max_clues / 4;
  dropped_ += std::count_if(first, last, [](const Clue& clue) { return clue.stands_alone; });
  clues_.erase(first, last);
}

void ClueList::name_root_cause(std::string_view text, Position position) {
  if (clues_.empty() || clues_.back().position.lines != position.lines) return;
  clues_.back().message.insert_below_headline(text);
}

bool ClueList::take_detail(const Line& line) {
  Clue& latest = clues_.back();
  if (line.text.empty()) {
    if (any_details_left_ <= 0) indented_details_left_ = 0;
    return false;
  }
  const bool is_wanted = any_details_left_ > 0;
  if (is_wanted) {
    --any_details_left_;
    if (std::exchange(awaits_reason_, false)) {
      latest.line = line.number;
      latest.message = {.location = latest.message.location, .site = latest.message.site};
      latest.message.append(trim(line.text));
      return true;
    }
    // A line such as "CMake Error at x:3 (find_package):" says nothing without the next.
    if (!contains(latest.message.text, "\n")) add_to_gist(line.text, latest.message);
  } else if (indent_of(line.text) > latest_indent_) {
    --indented_details_left_;
    // Gradle nests each reason below the one that it explains, and only the last tells errors
    // apart.
    const std::string_view text = trim_left(line.text);
    if (latest.is_heading && text.starts_with("> ")) add_to_gist(text, latest.message);
  } else {
    indented_details_left_ = 0;
    return false;
  }
  latest.message.append(line.text);
  take_location(trim_left(line.text), latest.message);
  return is_wanted;
}

std::string_view ClueList::Output::kept_text() const { return clip(text, max_output_bytes); }

void ClueList::copy_output() {
  copied_count_ = std::max(copied_count_, remainder_of(output_count_, outputs_.size()));
  for (; copied_count_ < output_count_; ++copied_count_) {
    Output& output = outputs_.at(copied_count_ % outputs_.size());
    output.copy = output.kept_text();
    output.text = output.copy;
  }
}

/// A script that goes on with its work has survived the outages before, so they must not excuse a
/// later command that fails without a word.
void ClueList::note_traced_command(std::string_view command) {
  last_trace_ = mark();
  if (first_since(last_work_) == clues_.end() || sounds_like_error_handling(command)) return;
  for (auto clue = first_since(last_work_); clue != clues_.end(); ++clue) {
    if (clue->kind == Kind::infrastructure) note_survival(*clue);
  }
  last_work_ = mark();
}

void ClueList::take_location_above(LineNumber line, Message& message) const {
  static const Pattern place(
      R"(^(?:  File "|In )?([^\s:"]+\.\w+)(?::|", line | line )(\d+)(?::\d+)?:?$)");
  constexpr LineNumber max_distance = 5;
  for (std::size_t back = 1; back <= std::min<std::size_t>(output_count_, max_distance); ++back) {
    const Output& output = outputs_.at((output_count_ - back) % outputs_.size());
    if (output.line + max_distance < line) return;
    if (const auto found = place.find(output.kept_text())) return set_place(*found, message);
  }
}

std::vector<Clue>::iterator ClueList::first_since(Mark mark) {
  return std::ranges::upper_bound(clues_, mark.tick, {}, &Clue::tick);
}

std::vector<Clue> ClueList::claim_all(Mark mark) {
  const auto first = std::stable_partition(first_since(mark), clues_.end(),
                                           [](const Clue& clue) { return clue.after_tests; });
  std::vector<Clue> claimed(std::make_move_iterator(first), std::make_move_iterator(clues_.end()));
  clues_.erase(first, clues_.end());
  if (!claimed.empty()) any_details_left_ = indented_details_left_ = 0;
  return claimed;
}

std::optional<Clue> ClueList::claim(Mark mark) {
  std::vector<Clue> claimed = claim_all(mark);
  if (claimed.empty()) return std::nullopt;
  return most_telling(claimed);
}

std::optional<Clue> ClueList::claim_passed(Mark mark) {
  if (clues_.empty() || clues_.back().tick <= mark.tick) return std::nullopt;
  std::optional<Clue> best = claim(mark);
  return best && best->overrules_pass ? best : std::nullopt;
}

void ClueList::mark_survived(Mark mark) {
  // Marking each clue once keeps a log with many recoveries linear.
  if (mark.tick >= survived_from_.tick && mark.tick <= survived_until_.tick) {
    mark = survived_until_;
  } else {
    survived_from_ = mark;
  }
  survived_until_ = {remainder_of(tick_, 1)};
  for (auto clue = first_since(mark); clue != clues_.end(); ++clue) note_survival(*clue);
}

void ClueList::mark_survived(Mark from, Mark until) {
  std::for_each(first_since(from), first_since(until), note_survival);
}

void ClueList::tolerate_traced_command(Mark step_start) {
  const Mark from{std::max(step_start.tick, tolerated_until_.tick)};
  tolerated_until_ = {remainder_of(tick_, 1)};
  for (auto clue = first_since(from); clue != clues_.end(); ++clue) {
    // `while true` is traced alike, and a download that its loop tried again must excuse nothing.
    if (clue->tick > last_trace_.tick || clue->kind == Kind::infrastructure) note_survival(*clue);
  }
}

void ClueList::move_into(const SpanPtr& program, Mark mark) {
  for (auto clue = first_since(mark); clue != clues_.end(); ++clue) {
    const bool is_about_program = clue->is_from_wrapper && clue->is_death();
    if (clue->span == program->parent && !is_about_program) clue->span = program;
  }
}

std::vector<Clue> ClueList::last_output(Mark mark) const {
  std::vector<Clue> lines;
  const std::size_t kept = std::min(output_count_, outputs_.size());
  for (std::size_t i = output_count_ - kept; i < output_count_; ++i) {
    const Output& output = outputs_.at(i % outputs_.size());
    if (output.tick <= mark.tick || !is_meaningful(output.kept_text())) continue;
    lines.push_back(
        make_clue(output.kept_text(), output.line, Strength::output, Kind::other, "last-output"));
    lines.back().origin = Clue::Origin::last_output;
    lines.back().position = output.position;
  }
  return lines;
}

void ClueList::absorb(ClueList&& other, Position position) {
  // Other channels went on printing after this one stopped, which says nothing about its errors.
  const std::vector<Clue> outputs = other.last_output({});
  Position end = outputs.empty() ? Position{} : outputs.back().position;
  if (!other.clues_.empty() && other.clues_.back().position.lines > end.lines) {
    end = other.clues_.back().position;
  }

  ++tick_;
  for (Clue& clue : other.clues_) {
    clue.position = moved(clue.position, end, position);
    add(std::move(clue), no_details);
  }
  for (Clue& guess : other.guesses_) {
    guess.position = moved(guess.position, end, position);
    add_guess(std::move(guess));
  }
  for (const Clue& output : outputs) {
    remember_output({.text = output.message.text, .number = output.line},
                    moved(output.position, end, position));
  }
  copy_output();
  dropped_ += other.dropped_;
}

}  // namespace faultline
