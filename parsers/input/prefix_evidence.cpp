#include "parsers/input/prefix_evidence.h"

#include <vector>

#include "base/text.h"

namespace faultline {
namespace {

/// How many lines must start with a label before it is taken for a prefix.
constexpr std::size_t min_repeats = 3;
/// The same, for a label that might be a program's own and that no landmark vouches for.
constexpr std::size_t min_doubtful_repeats = 8;
/// How far from a landmark the other lines of its source are looked for.
constexpr std::size_t search_radius = 32;

/// A label that other lines are compared with.
class Model {
 public:
  explicit Model(const Label& label)
      : field_count_(label.field_count()), shape_(label.shape()), key_(label.key()) {}

  /// Whether `text` starts with a label of the same shape.
  bool resembles(std::string_view text) const { return label_of(text).has_value(); }
  /// Whether `text` starts with the same label, but for its numbers.
  bool starts(std::string_view text) const {
    const std::optional<Label> label = label_of(text);
    return label && label->key() == key_;
  }

 private:
  std::optional<Label> label_of(std::string_view text) const {
    return Label::read(text, field_count_, shape_);
  }

  std::size_t field_count_;
  std::string shape_;
  std::string key_;
};

/// The nearest line after `index` that would show a prefix, or before it if `step` is -1. Empty if
/// there is none close by.
std::string_view neighbour_of(MarkedLines lines, std::size_t index, int step) {
  for (std::size_t distance = 0; distance < search_radius; ++distance) {
    index += step;
    if (index >= lines.size()) break;
    if (lines[index].would_show_prefix()) return lines[index].line.text;
  }
  return {};
}

/// The more places a landmark is printed in, the more a label before it must look like a prefix.
bool can_vouch_for(const Landmark& landmark, const Label& label) {
  switch (landmark.kind) {
    case Landmark::Kind::test_run:
      return true;
    case Landmark::Kind::report:
      return label.has_text();
    case Landmark::Kind::error:
      return label.has_text() && (label.ending() != Label::Ending::plain || label.is_generated());
    case Landmark::Kind::word:
      return label.has_text() && label.ending() == Label::Ending::distinct;
  }
  return false;
}

/// Whether the lines around a landmark show that `label`, which is before it, is a prefix.
bool is_borne_out(const Label& label, MarkedLines lines, std::size_t index) {
  const Landmark* landmark = lines[index].landmark;
  if (!can_vouch_for(*landmark, label) || label.is_content()) return false;
  const Model model(label);
  // A logger puts its label before the first line of a report, and not before the rest.
  const bool leads = model.resembles(neighbour_of(lines, index, 1));
  const bool follows = model.resembles(neighbour_of(lines, index, -1));
  if (!leads && (!follows || landmark->kind == Landmark::Kind::report)) return false;

  // Ordinary words before each of several like errors are a part of those errors.
  bool has_other_line = label.ending() == Label::Ending::distinct;
  std::size_t count = 0;
  const std::size_t end = std::min(lines.size(), index + search_radius);
  for (std::size_t i = index - std::min(index, search_radius); i < end; ++i) {
    if (!model.starts(lines[i].line.text)) continue;
    has_other_line = has_other_line || lines[i].landmark != landmark;
    if (++count >= min_repeats && has_other_line) return true;
  }
  return false;
}

/// The indices of the lines that would show a prefix.
std::vector<std::size_t> lines_to_judge(MarkedLines lines) {
  std::vector<std::size_t> indices;
  indices.reserve(lines.size());
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].would_show_prefix()) indices.push_back(i);
  }
  return indices;
}

/// Whether `label` is the prefix of the lines at `indices`. Only a distinct label may differ from
/// line to line, or be missing from a few.
bool starts_all(const Label& label, MarkedLines lines, std::span<const std::size_t> indices) {
  constexpr std::size_t lines_per_exception = 10;
  const bool is_distinct = label.ending() == Label::Ending::distinct;
  const std::size_t min_lines = label.is_generated() ? min_repeats : min_doubtful_repeats;
  if (!is_distinct && (indices.size() < min_lines || !label.has_text())) return false;
  const Model model(label);
  std::size_t exceptions_left = is_distinct ? indices.size() / lines_per_exception : 0;
  std::size_t count = 0;
  for (const std::size_t index : indices) {
    const std::string_view text = lines[index].line.text;
    if (model.starts(text)) {
      ++count;
    } else if (!(is_distinct && model.resembles(text)) && exceptions_left-- == 0) {
      return false;
    }
  }
  return count >= std::min(min_repeats, indices.size());
}

/// The label of line `index` that starts all the lines: the shortest with a delimiter, or else the
/// longest without one.
std::optional<Label> label_of_all(MarkedLines lines, std::span<const std::size_t> indices,
                                  std::size_t index) {
  const std::string_view text = lines[index].line.text;
  const Landmark* landmark = lines[index].landmark;
  const std::size_t limit = landmark != nullptr ? landmark->offset_in(text) : npos;
  std::optional<Label> longest;
  for (std::size_t count = 1; count <= Label::max_fields; ++count) {
    const std::optional<Label> label = Label::read(text, count);
    if (!label || label->end() > limit) break;
    if (!starts_all(*label, lines, indices)) continue;
    if (label->is_content()) break;
    if (label->ending() != Label::Ending::plain) return label;
    if (label->end() < text.size() && label->is_generated()) longest = label;
  }
  return longest;
}

/// Whether `label`, which is that of the first of `lines`, starts the next few too.
bool starts_run(const Label& label, MarkedLines lines) {
  const std::string_view text = lines.front().line.text;
  const std::string_view rest = text.substr(label.end());
  // The rows of a table have further columns.
  if (!rest.starts_with(' ') || contains(rest, " | ")) return false;
  if (!label.has_text()) return false;
  // A number before a bar is that of a line of source code.
  const bool has_bar = text[label.end() - 1] == '|';
  if (has_bar && label.name(Label::Numbers::none).empty()) return false;
  if (label.is_content()) return false;
  const Model model(label);
  std::size_t count = 0;
  for (const MarkedLine& marked : lines) {
    if (!marked.would_show_prefix()) continue;
    if (!model.resembles(marked.line.text)) break;
    if (model.starts(marked.line.text)) ++count;
    if (count == (has_bar ? min_repeats : min_doubtful_repeats)) return true;
  }
  return false;
}

}  // namespace

std::optional<FoundPrefix> prefix_before_landmark(MarkedLines lines, std::size_t index) {
  const std::string_view text = lines[index].line.text;
  const Landmark& landmark = *lines[index].landmark;
  const std::size_t offset = landmark.offset_in(text);
  if (offset == 0 || offset == npos) return std::nullopt;
  const std::size_t end = trim_right(text.substr(0, offset)).size();
  if (end == 0) {
    // Programs indent the errors that they quote, and the rules expect that.
    const std::size_t indent = added_indent_of(text);
    if (landmark.kind != Landmark::Kind::test_run || indent == 0) return std::nullopt;
    return FoundPrefix{.line = index, .indent = indent};
  }
  for (std::size_t count = 1; count <= Label::max_fields; ++count) {
    const std::optional<Label> label = Label::read(text, count);
    if (!label || label->end() > end) break;
    const bool may_end_here = label->end() == end || label->ending() != Label::Ending::plain;
    if (may_end_here && is_borne_out(*label, lines, index)) return FoundPrefix{index, label};
  }
  return std::nullopt;
}

std::optional<FoundPrefix> prefix_of_all(MarkedLines lines) {
  const std::vector<std::size_t> indices = lines_to_judge(lines);
  if (indices.size() < 2) return std::nullopt;
  // A line of each half is tried, since one may be among the exceptions.
  const auto size_of = [&](std::size_t index) { return lines[index].line.text.size(); };
  const std::span<const std::size_t> all = indices;
  for (const auto half : {all.first(all.size() / 2), all.subspan(all.size() / 2)}) {
    const std::size_t index = std::ranges::max(half, {}, size_of);
    if (const auto label = label_of_all(lines, indices, index)) return FoundPrefix{index, label};
  }
  std::size_t indent = npos;
  for (const std::size_t index : indices) {
    indent = std::min(indent, added_indent_of(lines[index].line.text));
    if (indent == 0) return std::nullopt;
  }
  return FoundPrefix{.line = indices.front(), .indent = indent};
}

std::optional<FoundPrefix> prefix_of_run(MarkedLines lines, std::size_t index) {
  constexpr std::size_t max_fields = 2;
  // Programs indent their own tags.
  if (indent_of(lines[index].line.text) > 0) return std::nullopt;
  const MarkedLines run = lines.subspan(index, std::min(search_radius, lines.size() - index));
  for (std::size_t count = 1; count <= max_fields; ++count) {
    const std::optional<Label> label = Label::read(run.front().line.text, count);
    if (!label) break;
    if (label->ending() == Label::Ending::distinct && starts_run(*label, run)) {
      return FoundPrefix{index, label};
    }
  }
  return std::nullopt;
}

}  // namespace faultline
