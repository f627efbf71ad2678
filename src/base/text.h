// Reading and cutting string views. Results view the argument.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace faultline {

constexpr std::size_t npos = std::string_view::npos;

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_letter(char c) { return static_cast<unsigned char>((c | 0x20) - 'a') < 26; }
constexpr char lower_case(char c) { return is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c; }
constexpr bool is_word_char(char c) { return is_letter(c) || is_digit(c) || c == '_'; }
constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }

/// `text.find(part)`, for a `part` of two bytes or more. The standard library's stops at each byte
/// that equals the first, which is slow for a part that starts with a space or a common letter.
std::size_t find_several_bytes(std::string_view text, std::string_view part);

// Some functions below are always inlined. Parsers call them for every line, and mostly with
// literals, so a comparison then takes an instruction or two where it would otherwise call memcmp.

/// The same as `text.find(part)`, but quicker.
[[gnu::always_inline]] constexpr std::size_t find_in(std::string_view text, std::string_view part) {
  if (std::is_constant_evaluated() || part.empty()) return text.find(part);
  return part.size() == 1 ? text.find(part.front()) : find_several_bytes(text, part);
}

[[gnu::always_inline]] constexpr bool contains(std::string_view text, std::string_view part) {
  return find_in(text, part) != npos;
}

constexpr bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](auto part) { return contains(text, part); });
}

/// Removes `prefix` from `text` if it is there, and returns whether it was.
[[gnu::always_inline]] constexpr bool consume(std::string_view& text, std::string_view prefix) {
  if (text.size() < prefix.size()) return false;
  const int order = std::string_view::traits_type::compare(
      std::to_address(text.begin()), std::to_address(prefix.begin()), prefix.size());
  if (order != 0) return false;
  text.remove_prefix(prefix.size());
  return true;
}

[[gnu::always_inline]] constexpr bool consume_suffix(std::string_view& text,
                                                     std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text.remove_suffix(suffix.size());
  return true;
}

/// Whether `text` starts with one of `prefixes`, none of which may be empty.
constexpr bool starts_with_any(std::string_view text,
                               std::initializer_list<std::string_view> prefixes) {
  // The first byte rules nearly all out, and saves a call.
  return !text.empty() && std::ranges::any_of(prefixes, [&](auto prefix) {
    return text.front() == prefix.front() && text.starts_with(prefix);
  });
}

constexpr bool is_any_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::any_of(choices, [&](auto choice) {
    return text.size() == choice.size() && (text.empty() || text[0] == choice[0]) && text == choice;
  });
}

/// Removes and returns the leading characters that satisfy `accept`.
template <typename Predicate>
constexpr std::string_view consume_while(std::string_view& text, Predicate accept) {
  std::size_t size = 0;
  while (size < text.size() && accept(text[size])) ++size;
  const std::string_view taken = text.substr(0, size);
  text.remove_prefix(size);
  return taken;
}

/// Removes and returns the text before the first `separator`, which is dropped; all, if none.
constexpr std::string_view consume_until(std::string_view& text, std::string_view separator) {
  const std::string_view taken = text.substr(0, find_in(text, separator));
  text.remove_prefix(std::min(text.size(), taken.size() + separator.size()));
  return taken;
}

/// The text before the first `separator`, or all of it if there is none.
constexpr std::string_view before(std::string_view text, std::string_view separator) {
  return text.substr(0, find_in(text, separator));
}

/// The text after the first `separator`, or "" if there is none.
constexpr std::string_view after(std::string_view text, std::string_view separator) {
  consume_until(text, separator);
  return text;
}

constexpr std::string_view trim_left(std::string_view text) {
  consume_while(text, is_blank);
  return text;
}

constexpr std::string_view trim_right(std::string_view text) {
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

constexpr std::string_view trim(std::string_view text) { return trim_left(trim_right(text)); }

/// Like `trim`, and also removes line ends.
constexpr std::string_view trim_space(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
  return text.substr(0, text.find_last_not_of(space) + 1);
}

constexpr std::size_t indent_of(std::string_view text) {
  return text.size() - trim_left(text).size();
}

constexpr bool is_web_link(std::string_view text) {
  return starts_with_any(text, {"http://", "https://"});
}

/// The last component of a Unix or Windows path.
constexpr std::string_view file_name_of(std::string_view path) {
  std::size_t start = path.size();
  while (start > 0 && path[start - 1] != '/' && path[start - 1] != '\\') --start;
  return path.substr(start);
}

constexpr bool is_utf8_continuation(char c) { return (c & 0xC0) == 0x80; }

/// At most `bytes` of `text`, ending on a whole UTF-8 character.
constexpr std::string_view clip(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return text;
  while (bytes > 0 && is_utf8_continuation(text[bytes])) --bytes;
  return text.substr(0, bytes);
}

/// The number that all of `text` spells. Empty if it is no number, or does not fit.
template <typename Number = std::uint64_t>
std::optional<Number> to_number(std::string_view text) {
  Number value{};
  const char* const end = std::to_address(text.end());
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, value);
  if (error != std::errc{} || stop != end) return std::nullopt;
  return value;
}

/// The pieces of `text` between separators. An empty last piece is dropped, so text that ends in
/// its separator has no extra piece.
std::vector<std::string_view> split(std::string_view text, std::string_view separator);
/// The runs of letters and digits.
std::vector<std::string_view> words_of(std::string_view text);
std::string concat(std::initializer_list<std::string_view> pieces);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
std::string to_lower(std::string_view text);
/// Adds `piece` to `list`, after `separator` unless it is the first.
void extend(std::string& list, std::string_view separator, std::string_view piece);
template <typename Pieces>
std::string joined(const Pieces& pieces, std::string_view separator) {
  std::string whole;
  for (const auto& piece : pieces) extend(whole, separator, piece);
  return whole;
}
/// A number with its thousands separated: "9,601".
std::string with_commas(std::uint64_t number);
/// A count with its noun, in the plural if need be: "1 test", "9,601 tests".
std::string counted(std::uint64_t count, std::string_view noun);
/// `word` as a POSIX shell reads it back, quoted only if it has to be.
std::string shell_quote(std::string_view word);

/// Lets a container keyed by std::string be searched with a view.
struct TextHash : std::hash<std::string_view> {
  using is_transparent = void;
};

}  // namespace faultline
