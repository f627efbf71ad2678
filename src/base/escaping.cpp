#include "base/escaping.h"

#include <fmt/core.h>
#include <unicode/utf8.h>
#include <cstdint>
#include <utility>

#include "base/pattern.h"
#include "base/text.h"

namespace faultline {
namespace {

/// The code point that starts `text`, negative if it is not UTF-8, and how many bytes it takes.
// NOLINTNEXTLINE(readability-function-cognitive-complexity): ICU's macro is counted
std::pair<UChar32, std::size_t> first_character(std::string_view text) {
  std::size_t size = 0;
  UChar32 character = 0;
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  U8_NEXT(bytes, size, text.size(), character);  // NOLINT: ICU's macro is C
  return {character, size};
}

bool is_acted_on(UChar32 c) {
  const bool is_control = (c < ' ' && c != '\t' && c != '\n') || (c >= 0x7F && c <= 0x9F);
  // The first two of this range separate lines and paragraphs. The others embed and override.
  const bool is_separator_or_override = c >= 0x2028 && c <= 0x202E;
  const bool is_isolate = c >= 0x2066 && c <= 0x2069;
  const bool is_direction_mark = c == 0x061C || c == 0x200E || c == 0x200F;
  return is_control || is_separator_or_override || is_isolate || is_direction_mark;
}

/// Rewrites the bracket of each `##[`, `##vso[` or `##teamcity[`. Runners look for those anywhere
/// in a line.
void replace_command_brackets(std::string& text, std::string_view rewrite) {
  static const Pattern command(R"((##[A-Za-z]*)\[)");
  if (contains(text, "##")) command.replace(text, rewrite);
}

}  // namespace

std::string escape_controls(std::string_view text) {
  std::string escaped;
  escaped.reserve(text.size());
  while (!text.empty()) {
    escaped += consume_while(text, [](char c) { return c >= ' ' && c <= '~'; });
    if (text.empty()) break;
    const auto [character, size] = first_character(text);
    if (character < 0) {
      escaped += "\uFFFD";
    } else if (is_acted_on(character)) {
      escaped += fmt::format("\\u{:04x}", character);
    } else {
      escaped += text.substr(0, size);
    }
    text.remove_prefix(size);
  }
  return escaped;
}

std::string escape_for_display(std::string_view text) {
  // GitHub's runner trims every kind of Unicode space before it looks for the colons.
  static const Pattern colons(R"((?m)^([\t\p{Zs}]*)::)");
  std::string escaped = escape_controls(text);
  if (contains(escaped, "::")) colons.replace(escaped, R"(\1\\::)");
  replace_command_brackets(escaped, R"(\1\\[)");
  return escaped;
}

std::string escape_json_for_display(std::string_view json) {
  // What is replaced can only stand inside a string, where an escape means the same.
  std::string escaped = escape_controls(json);
  replace_command_brackets(escaped, R"(\1\\u005b)");
  return escaped;
}

}  // namespace faultline
