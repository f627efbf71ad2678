#include "parsers/input/xml_repair.h"

#include <array>
#include <utility>

#include "base/text.h"

namespace faultline {
namespace {

constexpr std::string_view replacement_character = "\uFFFD";

bool is_xml_character(std::uint32_t code) {
  if (code < ' ') return code == '\t' || code == '\n' || code == '\r';
  return code < 0xD800 || (code >= 0xE000 && code < 0xFFFE) || (code > 0xFFFF && code <= 0x10FFFF);
}

/// Whether the byte needs no second look. 0xEF starts U+FFFE and U+FFFF, which XML forbids.
bool is_ordinary_in_xml(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return byte >= ' ' ? c != '&' && c != '<' && c != ']' && c != '-' && byte != 0xEF : c == '\t';
}

/// Whether the text after a `<` can be a tag.
bool starts_xml_tag(std::string_view text) {
  return !text.empty() &&
         (is_letter(text.front()) || static_cast<unsigned char>(text.front()) >= 0x80 ||
          starts_with_any(text, {"/", "!", "?", "_"}));
}

/// Whether `text` starts with a comment that soon ends, unlike a `<!--` that a test printed.
bool is_short_comment(std::string_view text) {
  constexpr std::size_t longest = 200;
  return text.starts_with("<!--") && contains(before(text.substr(0, longest), "</system-"), "-->");
}

/// Writes what stands for a character that XML forbids. `rest` is the text after it.
void replace_forbidden(std::uint32_t code, std::string_view& rest, std::string& mended) {
  if (code == '\x1b' && consume_colour_code(rest)) return;
  mended += code < ' ' ? " " : replacement_character;
}

void mend_xml_character(std::string_view& rest, std::string& mended) {
  if (consume(rest, "\xEF\xBF\xBE") || consume(rest, "\xEF\xBF\xBF")) {
    mended += replacement_character;
    return;
  }
  const auto byte = static_cast<unsigned char>(rest.front());
  rest.remove_prefix(1);
  if (byte < ' ') return replace_forbidden(byte, rest, mended);
  mended += static_cast<char>(byte);
}

void mend_xml_reference(std::string_view& rest, std::string& mended) {
  const std::string_view start = rest;
  const std::optional<std::uint32_t> code = consume_xml_reference(rest);
  if (!code) {
    rest.remove_prefix(1);
    mended += "&amp;";
  } else if (is_xml_character(*code)) {
    mended += start.substr(0, start.size() - rest.size());
  } else {
    replace_forbidden(*code, rest, mended);
  }
}

}  // namespace

std::optional<std::uint32_t> consume_xml_reference(std::string_view& text) {
  static constexpr std::array<std::pair<std::string_view, char>, 5> entities{
      {{"&quot;", '"'}, {"&amp;", '&'}, {"&lt;", '<'}, {"&gt;", '>'}, {"&apos;", '\''}}};
  for (const auto& [entity, character] : entities) {
    if (consume(text, entity)) return character;
  }
  std::string_view rest = text;
  if (!consume(rest, "&#")) return std::nullopt;
  const int base = consume(rest, "x") ? 16 : 10;
  std::uint32_t code = 0;
  const char* const end = std::to_address(rest.end());
  const auto [stop, error] = std::from_chars(std::to_address(rest.begin()), end, code, base);
  rest = {stop, end};
  if (error != std::errc{} || !consume(rest, ";")) return std::nullopt;
  text = rest;
  return code;
}

bool consume_colour_code(std::string_view& text) {
  std::string_view rest = text;
  if (!consume(rest, "[")) return false;
  consume_while(rest, [](char c) { return is_digit(c) || c == ';'; });
  if (!consume(rest, "m") && !consume(rest, "K")) return false;
  text = rest;
  return true;
}

void XmlRepair::mend(std::string_view line, std::string& mended) {
  mended.clear();
  for (;;) {
    mended += consume_while(line, [](char c) { return is_ordinary_in_xml(c); });
    if (line.empty()) break;
    if (section_end_.empty()) {
      mend_markup(line, mended);
    } else if (consume(line, section_end_)) {
      mended += std::exchange(section_end_, {});
    } else {
      mend_xml_character(line, mended);
    }
  }
  mended += '\n';
}

void XmlRepair::mend_markup(std::string_view& rest, std::string& mended) {
  if (rest.front() == '&') return mend_xml_reference(rest, mended);
  if (consume(rest, "<![CDATA[")) {
    mended += "<![CDATA[";
    section_end_ = "]]>";
  } else if ((!is_in_output_ || is_short_comment(rest)) && consume(rest, "<!--")) {
    mended += "<!--";
    section_end_ = "-->";
  } else if (consume(rest, "<")) {
    if (starts_with_any(rest, {"/system-out", "/system-err"})) is_in_output_ = false;
    mended += !is_in_output_ && starts_xml_tag(rest) ? "<" : "&lt;";
    if (starts_with_any(rest, {"system-out>", "system-err>"})) is_in_output_ = true;
  } else if (consume(rest, "]]>")) {
    mended += "]]&gt;";
  } else {
    mend_xml_character(rest, mended);
  }
}

}  // namespace faultline
