#include "parsers/input/prefix_layer.h"

#include <set>

#include "base/text.h"

namespace faultline {
namespace {

using Prefix = PrefixLayer::Prefix;

/// A new label costs a pass over the window, so only so many are taken from each.
constexpr std::size_t max_new_labels = 32;
/// After the first window, one line in this many is tried as the start of a run. A power of two.
constexpr std::size_t lines_per_probe = 128;
/// A landmark that showed no prefix is not tried again for this many lines, since errors come in
/// long series.
constexpr std::size_t lines_between_tries = 8;
constexpr std::size_t max_prefixes = 16;
constexpr std::size_t max_labels_of_shape = 1000;
/// Unless there are few sources, each prints this many lines on average. A counter changes more
/// often.
constexpr std::size_t min_lines_per_source = 3;
constexpr std::size_t few_sources = 4;

/// The less a prefix stands out, the sooner it ends, since ordinary lines may start like it.
std::size_t max_misses_of(const std::optional<Label>& label) {
  constexpr std::size_t misses_after_number = 3;
  if (!label || !label->has_text()) return 0;
  const bool is_bare_number =
      label->ending() != Label::Ending::distinct && label->name(Label::Numbers::none).empty();
  return is_bare_number ? misses_after_number : npos;
}

/// Whether the prefix's names take turns, when read with `numbers`, as those of sources do.
bool names_take_turns(std::span<const PrefixLayer::Match> matches, const Prefix& prefix,
                      Label::Numbers numbers) {
  std::set<std::string> names;
  std::string last;
  std::size_t lines = 0;
  bool has_return = false;
  for (const PrefixLayer::Match& match : matches) {
    if (match.prefix != &prefix) continue;
    ++lines;
    std::string name = match.label->name(numbers);
    if (name != last && !names.insert(name).second) has_return = true;
    last = std::move(name);
  }
  // A number of seconds also stays the same for many lines, but never comes back.
  if (numbers == Label::Numbers::all && !has_return) return false;
  return names.size() <= std::max(few_sources, lines / min_lines_per_source);
}

Label::Numbers numbers_in_names(std::span<const PrefixLayer::Match> matches, const Prefix& prefix) {
  const auto first = std::ranges::find(matches, &prefix, &PrefixLayer::Match::prefix);
  const bool has_words =
      first != matches.end() && !first->label->name(Label::Numbers::none).empty();
  const auto numbers = has_words ? Label::Numbers::in_words : Label::Numbers::all;
  return names_take_turns(matches, prefix, numbers) ? numbers : Label::Numbers::none;
}

}  // namespace

bool PrefixLayer::read(MarkedLines lines) {
  lines_ = lines;
  matches_.clear();
  std::erase_if(prefixes_, [](const Prefix& prefix) { return !prefix.is_open; });
  for (Prefix& prefix : prefixes_) {
    prefix.is_open = false;
    extend_from(0, 1, prefix);
  }
  find_new_prefixes();
  is_first_window_ = false;
  if (matches_.empty()) return false;

  for (Prefix& prefix : prefixes_) {
    if (prefix.max_misses == npos) add_other_sources(prefix);
  }
  for (Prefix& prefix : prefixes_) {
    if (prefix.field_count > 0) name_sources(prefix);
  }
  match_lines_without_prefix();
  cut();
  return true;
}

void PrefixLayer::find_new_prefixes() {
  if (is_first_window_) {
    if (const auto found_prefix = prefix_of_all(lines_)) add(*found_prefix);
  }
  // Trying every line of a long log would slow the parser.
  const std::size_t probe_mask = is_first_window_ ? 0 : lines_per_probe - 1;
  std::size_t new_labels = 0;
  const Landmark* last_tried = nullptr;
  std::size_t next_try = 0;
  for (std::size_t index = 0; index < lines_.size() && new_labels < max_new_labels; ++index) {
    const Landmark* landmark = lines_[index].landmark;
    const bool has_landmark = landmark != nullptr && (landmark != last_tried || index >= next_try);
    const bool is_probed = (index & probe_mask) == 0;
    if ((!has_landmark && !is_probed) || is_matched(index)) continue;
    std::optional<FoundPrefix> found_prefix;
    if (has_landmark) {
      found_prefix = prefix_before_landmark(lines_, index);
      last_tried = found_prefix ? nullptr : landmark;
      next_try = index + lines_between_tries;
    }
    if (!found_prefix && is_probed) found_prefix = prefix_of_run(lines_, index);
    if (!found_prefix) continue;
    if (found_prefix->label) ++new_labels;
    add(*found_prefix);
  }
}

void PrefixLayer::add(const FoundPrefix& found_prefix) {
  const std::optional<Label>& label = found_prefix.label;
  Prefix sighted{.max_misses = max_misses_of(label)};
  if (label) {
    sighted.field_count = label->field_count();
    sighted.shape = label->shape();
  }
  // A prefix that ends with its stretch of lines is a new one each time.
  const auto is_lasting = [](const Prefix& prefix) { return prefix.max_misses == npos; };
  auto prefix = prefixes_.end();
  if (is_lasting(sighted)) {
    prefix = std::ranges::find_if(prefixes_, [&](const Prefix& other) {
      return is_lasting(other) && other.shape == sighted.shape;
    });
    const auto count = static_cast<std::size_t>(std::ranges::count_if(prefixes_, is_lasting));
    if (prefix == prefixes_.end() && count >= max_prefixes) return;
  }
  if (prefix == prefixes_.end()) prefix = prefixes_.insert(prefix, std::move(sighted));
  if (prefix->gaps.size() >= max_labels_of_shape) return;
  prefix->gaps.emplace(label ? label->key() : "", found_prefix.indent);
  extend_from(found_prefix.line, 1, *prefix);
  extend_from(found_prefix.line - 1, -1, *prefix);
}

/// Matches the lines from `start` on, in the direction of `step`, until the prefix has ended.
void PrefixLayer::extend_from(std::size_t start, int step, Prefix& prefix) {
  std::size_t misses = 0;
  bool has_match = false;
  for (std::size_t index = start; index < lines_.size(); index += step) {
    if (lines_[index].line.text.empty()) continue;
    if (try_match(index, prefix)) {
      has_match = true;
      misses = 0;
    } else if (!lines_[index].is_redrawn && misses++ == prefix.max_misses) {
      return;
    }
  }
  if (has_match && step > 0) prefix.is_open = true;
}

bool PrefixLayer::try_match(std::size_t index, Prefix& prefix) {
  if (is_matched(index)) return false;
  const std::string_view text = lines_[index].line.text;
  // `#7` is the number of a BuildKit stage or a stack frame, though it has the shape of a time.
  if (text.size() > 1 && text[0] == '#' && is_digit(text[1])) return false;
  std::optional<Label> label;
  if (prefix.field_count == 0) {
    if (indent_of(text) < prefix.gaps.at("")) return false;
  } else {
    label = Label::read(text, prefix.field_count, prefix.shape);
    if (!label) return false;
    const auto gap = prefix.gaps.find(label->key());
    if (gap == prefix.gaps.end()) return false;
    const std::string_view rest = text.substr(label->end());
    if (!rest.empty()) gap->second = std::min(gap->second, added_indent_of(rest));
  }
  matches_.resize(lines_.size());
  matches_[index] = {&prefix, label};
  return true;
}

bool PrefixLayer::is_matched(std::size_t index) const {
  return index < matches_.size() && matches_[index].prefix != nullptr;
}

/// Matches the sources that printed no landmark. Their labels have the prefix's shape, and are in
/// one unbroken run with lines that have the prefix.
void PrefixLayer::add_other_sources(Prefix& prefix) {
  std::map<std::string, std::size_t> counts;
  const std::size_t known = prefix.gaps.size();
  const auto consider = [&](std::size_t index, bool is_in_run) {
    if (is_matched(index)) return matches_[index].prefix == &prefix;
    if (!is_in_run || !lines_[index].would_show_prefix()) return is_in_run;
    const std::optional<Label> label =
        Label::read(lines_[index].line.text, prefix.field_count, prefix.shape);
    if (!label || (label->ending() == Label::Ending::plain && !label->is_generated())) return false;
    const std::size_t needed =
        label->ending() == Label::Ending::distinct ? 1 : min_lines_per_source;
    if (++counts[label->key()] == needed && !label->is_content() &&
        prefix.gaps.size() < max_labels_of_shape) {
      prefix.gaps.emplace(label->key(), npos);
    }
    return true;
  };
  bool is_in_run = false;
  for (std::size_t index = 0; index < lines_.size(); ++index) {
    is_in_run = consider(index, is_in_run);
  }
  counts.clear();
  is_in_run = false;
  for (std::size_t index = lines_.size(); index-- > 0;) is_in_run = consider(index, is_in_run);
  if (prefix.gaps.size() > known) extend_from(0, 1, prefix);
}

void PrefixLayer::name_sources(Prefix& prefix) {
  if (!prefix.numbers) {
    prefix.numbers = numbers_in_names(matches_, prefix);
    prefix.lone_source = lone_source_of(prefix);
  }
  for (Match& match : matches_) {
    if (match.prefix != &prefix) continue;
    std::string name = match.label->name(*prefix.numbers);
    if (name != prefix.lone_source) match.source = std::move(name);
  }
}

/// The prefix's only source, unless other lines may interrupt its test run or its report. Left
/// among the lines without a prefix, it reads exactly as it would have without one.
std::string PrefixLayer::lone_source_of(const Prefix& prefix) const {
  std::optional<std::string> source;
  bool has_report = false;
  bool has_other_line = false;
  bool is_interleaved = false;
  for (std::size_t index = 0; index < lines_.size(); ++index) {
    const MarkedLine& marked = lines_[index];
    if (matches_[index].prefix != &prefix) {
      if (source && marked.would_show_prefix()) has_other_line = true;
      continue;
    }
    std::string name = matches_[index].label->name(prefix.numbers.value());
    if (source && name != *source) return {};
    source = std::move(name);
    is_interleaved = has_other_line;
    if (marked.landmark != nullptr && marked.landmark->kind <= Landmark::Kind::report) {
      has_report = true;
    }
  }
  return has_report && is_interleaved ? "" : source.value_or("");
}

/// A blank or redrawn line that has no prefix belongs with the line before it.
void PrefixLayer::match_lines_without_prefix() {
  for (std::size_t index = 1; index < lines_.size(); ++index) {
    const Match& previous = matches_[index - 1];
    if (!is_matched(index) && !lines_[index].would_show_prefix() && !previous.source.empty()) {
      matches_[index] = {.prefix = previous.prefix, .source = previous.source};
    }
  }
}

void PrefixLayer::cut() {
  remainders_.assign(lines_.begin(), lines_.end());
  for (std::size_t index = 0; index < lines_.size(); ++index) {
    const auto& [prefix, label, source] = matches_[index];
    Line& line = remainders_[index].line;
    if (prefix == nullptr) line.text = {};
    if (prefix == nullptr || (!label && prefix->field_count > 0)) continue;
    if (label) line.text.remove_prefix(label->end());
    const std::size_t gap = prefix->gaps.at(label ? label->key() : "");
    line.text.remove_prefix(std::min(gap, indent_of(line.text)));
    stripper_.strip(line);
  }
}

}  // namespace faultline
