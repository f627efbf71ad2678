#include "model/commit_diff.h"

#include "base/pattern.h"
#include "base/text.h"

namespace faultline {
namespace {

/// The name of the function or class that a line of source begins, in most languages; or empty.
std::string_view name_defined_by(std::string_view source) {
  static const Pattern after_keyword(
      R"(^\s*(?:(?:export|default|async|pub\S*|private|protected|static|final|abstract) )*)"
      R"((?:def|class|function|func|fun|fn|sub|struct|impl|module) (?:\([^)]*\) )?(?:self\.)?(\w+))");
  static const Pattern assigned(R"((\w+) ?[=:] (?:async )?(?:function\b|\([^)]*\) =>))");
  static const Pattern before_brace(R"(^\s*(?:[\w:<>,*&\[\]]+ )*[\w:*&]*?(\w+)\([^;]*\)[\w ]*\{$)");
  static const Pattern at_margin(R"(^\w[\w:<>,*&\[\] ]*[ :*&](\w+)\([^;]*$)");
  constexpr std::size_t longest_declaration = 300;
  source = clip(source, longest_declaration);
  for (const Pattern* pattern : {&after_keyword, &assigned, &before_brace, &at_margin}) {
    if (!pattern->matches(source)) continue;  // much quicker than finding the groups
    const std::string_view name = pattern->find(source).value()[1];
    return is_any_of(name, {"if", "for", "while", "switch", "catch"}) ? "" : name;
  }
  return {};
}

}  // namespace

void PatchReader::read(std::string_view line) {
  static const Pattern hunk_heading(R"(^@@ -\S+ \+(\d+)(,0)?\S* @@ ?(.*))");
  consume_suffix(line, "\r");
  if (const auto heading = line.starts_with("@@") ? hunk_heading.find(line) : std::nullopt) {
    // A hunk with no lines in the new file has the number of the line before it.
    const std::uint32_t skipped = (*heading)[2].empty() ? 0 : 1;
    next_line_ = to_number<std::uint32_t>((*heading)[1]).value_or(0) + skipped;
    is_in_edit_ = false;
    open_.clear();
    follow_nesting((*heading)[3]);
    return;
  }
  if (next_line_ == 0 || line.starts_with('\\')) return;  // "\ No newline at end of file"
  const char sign = line.empty() ? ' ' : line.front();
  follow_nesting(line.substr(line.empty() ? 0 : 1));
  if (sign != ' ') note_edit(sign == '+');
  is_in_edit_ = sign != ' ';
  if (sign != '-') ++next_line_;
}

/// A definition ends at the next line that is indented no further than its own first line.
void PatchReader::follow_nesting(std::string_view source) {
  constexpr std::size_t max_depth = 8;
  const std::string_view text = trim(source);
  // These stand at a definition's own indent, or at the margin, without ending it.
  if (text.empty() || starts_with_any(text, {")", "{", "#", "//", "public:", "private:"})) return;
  const std::size_t indent = indent_of(source);
  while (!open_.empty() && open_.back().indent >= indent) open_.pop_back();
  const std::string_view name = name_defined_by(trim_right(source));
  if (!name.empty() && open_.size() < max_depth) open_.push_back({indent, std::string(name)});
}

void PatchReader::note_edit(bool is_addition) {
  if (!is_in_edit_) diff_.edits.push_back({.line = next_line_});
  ++(is_addition ? diff_.edits.back().added : diff_.edits.back().removed);
  std::string name;
  for (const OpenDefinition& definition : open_) extend(name, ".", definition.name);
  if (!name.empty()) diff_.definitions.insert(std::move(name));
}

}  // namespace faultline
