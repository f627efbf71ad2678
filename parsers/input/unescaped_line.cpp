#include "parsers/input/unescaped_line.h"

#include <optional>

#include "base/text.h"
#include "parsers/input/xml_repair.h"

namespace faultline {
namespace {

constexpr char escape_character = '\x1b';

/// Removes a JSON escape of an ASCII character. Each time that JSON is quoted in JSON, the escape
/// gains backslashes.
std::optional<char> consume_json_escape(std::string_view& text) {
  constexpr std::string_view letters = "nrt\"'/";
  constexpr std::string_view meanings = "\n\r\t\"'/";
  constexpr std::size_t most_backslashes = 15;
  const std::size_t backslashes = text.substr(0, most_backslashes + 1).find_first_not_of('\\');
  if (backslashes == npos) return std::nullopt;
  std::string_view rest = text.substr(backslashes);
  if (const std::size_t index = letters.find(rest.front()); index != npos) {
    text = rest.substr(1);
    return meanings[index];
  }
  if (!consume(rest, "u00") || rest.size() < 2) return std::nullopt;
  signed char code = 0;
  const char* const end = std::to_address(rest.begin() + 2);
  const auto [stop, error] = std::from_chars(std::to_address(rest.begin()), end, code, 16);
  if (error != std::errc{} || stop != end) return std::nullopt;
  text = rest.substr(2);
  return static_cast<char>(code);
}

/// Removes the first character, which may be escaped, and returns it.
char consume_unescaped(std::string_view& text) {
  const char first = text.front();
  if (first == '\\') {
    if (const auto character = consume_json_escape(text)) return *character;
  } else if (first == '&') {
    std::string_view rest = text;
    if (const auto code = consume_xml_reference(rest); code && *code < 0x80) {
      text = rest;
      return static_cast<char>(*code);
    }
  } else if (first == '^' && text.starts_with("^[[")) {
    text.remove_prefix(2);
    return escape_character;
  } else if (first == '#' && consume(text, "#x1B")) {  // as pytest writes it in XML
    return escape_character;
  }
  text.remove_prefix(1);
  return first;
}

}  // namespace

UnescapedLine::UnescapedLine(std::string_view raw) : raw_(raw) {
  if (!contains_any(raw, {"\\", "&", "\x1b", "^[[", "#x1B"})) return;
  text_.reserve(raw.size());
  sources_.reserve(raw.size());
  std::string_view rest = raw;
  const auto offset = [&] { return static_cast<std::uint32_t>(raw.size() - rest.size()); };
  while (!rest.empty()) {
    const std::uint32_t begin = offset();
    const char character = consume_unescaped(rest);
    if (character == escape_character && consume_colour_code(rest)) continue;
    text_ += character;
    sources_.push_back({begin, offset()});
  }
}

std::string_view UnescapedLine::spelling_of(std::string_view part) const {
  if (sources_.empty()) return part;
  const std::size_t first = part.begin() - text().begin();
  const std::size_t begin = sources_[first].begin;
  return raw_.substr(begin, sources_[first + part.size() - 1].end - begin);
}

bool UnescapedLine::continues_word(std::string_view part) const {
  const std::size_t first = part.begin() - text().begin();
  if (first == 0 || !(is_letter(text()[first - 1]) || is_digit(text()[first - 1]))) return false;
  return sources_.empty() || sources_[first - 1].end == sources_[first].begin;
}

}  // namespace faultline
