#include "parsers/input/label.h"

#include "base/byte_search.h"
#include "base/pattern.h"
#include "base/text.h"

namespace faultline {
namespace {

constexpr std::size_t max_label_bytes = 200;

bool is_alphanumeric(char c) { return is_letter(c) || is_digit(c); }
bool is_delimiter(char c) { return c == ':' || c == '|' || c == '>' || c == ']' || c == ')'; }

/// The size of the group in brackets that starts `text`, or 0.
std::size_t group_size(std::string_view text) {
  std::size_t closer = npos;
  if (text.front() == '[') closer = text.find(']');
  if (text.front() == '(') closer = text.find(')');
  if (text.front() == '<') closer = text.find('>');
  if (closer == npos) return 0;
  return closer + (text.substr(closer + 1).starts_with(':') ? 2 : 1);
}

/// The size of the field that starts `text`, which starts with no blank.
std::size_t field_size(std::string_view text) {
  if (const std::size_t size = group_size(text); size != 0) return size;
  const unsigned char closer = is_digit(text.front()) ? '>' : '|';
  const std::size_t size = find_byte(
      text, [closer](auto c) { return (c == ' ') | (c == '\t') | (c == '|') | (c == closer); });
  return size < text.size() && !is_blank(text[size]) ? size + 1 : size;
}

/// The field without the brackets, padding and punctuation around it.
std::string_view body_of(std::string_view field) {
  consume_while(field, [](char c) { return !is_alphanumeric(c) && c != '@'; });
  while (!field.empty() && !is_alphanumeric(field.back())) {
    if (field.back() == ']' && std::ranges::find(field, '[') != field.end()) break;
    field.remove_suffix(1);
  }
  return field;
}

/// Whether the field is a name of several parts before a colon: `api:test:`, `sh[12]:`, `@a/b:`.
bool is_compound(std::string_view field) {
  const auto joins_parts = [](char c) { return c == ':' || c == '[' || c == '@'; };
  return field.ends_with(':') && std::ranges::any_of(body_of(field), joins_parts);
}

bool is_stream_name(std::string_view word) { return word == "stdout" || word == "stderr"; }

/// Whether the word is a stream's name or a part of a date, which tell no sources apart.
bool is_stream_or_date(std::string_view word) {
  constexpr std::string_view dates =
      "Mon Tue Wed Thu Fri Sat Sun Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec UTC GMT";
  constexpr std::size_t date_bytes = 3;
  return is_stream_name(word) ||
         (word.size() == date_bytes && is_upper(word.front()) && contains(dates, word));
}

/// Whether the field is a time, a counter, a date or a stream.
bool is_varying(std::string_view body) {
  return !body.empty() && (is_digit(body.front()) || is_stream_or_date(body));
}

}  // namespace

std::optional<Label> Label::read(std::string_view text, std::size_t count) {
  // Every path returns this one value, since copying a label takes longer than reading it.
  std::optional<Label> label(std::in_place);
  if (!label->read_fields(text, count)) label.reset();
  return label;
}

std::optional<Label> Label::read(std::string_view text, std::size_t count, std::string_view shape) {
  std::optional<Label> label(std::in_place);
  // The first character rules most lines out.
  const bool may_fit = trim_left(text).starts_with('[') == shape.starts_with('[');
  if (!may_fit || !label->read_fields(text, count) || !label->has_shape(shape, text)) label.reset();
  return label;
}

[[gnu::flatten]] bool Label::read_fields(std::string_view text, std::size_t count) {
  static_assert(max_label_bytes <= UINT8_MAX);
  line_ = std::to_address(text.begin());
  std::string_view rest = text.substr(0, max_label_bytes);
  const std::size_t size = rest.size();
  for (std::size_t index = 0; index < count; ++index) {
    rest = trim_left(rest);
    if (rest.empty()) return false;
    const Place place{static_cast<std::uint8_t>(size - rest.size()),
                      static_cast<std::uint8_t>(field_size(rest))};
    places_.at(index) = place;
    rest.remove_prefix(place.size);
  }
  count_ = count;
  end_ = size - rest.size();
  ends_at_tab_ = rest.starts_with('\t');
  return end_ < max_label_bytes;
}

/// `text` is the line that the label was read from.
bool Label::has_shape(std::string_view shape, std::string_view text) const {
  // A line with nothing after its label has lost the tab with its trailing blanks.
  if (consume_suffix(shape, "\t") && !ends_at_tab_ && end_ < text.size()) return false;
  return shape_of_fields() == shape;
}

Label::Ending Label::ending() const {
  const std::string_view last = fields().back();
  const bool is_stream_and_flag =
      last.size() == 1 && count_ > 1 && is_stream_name(fields()[count_ - 2]);
  if (ends_at_tab_ || is_stream_and_flag || group_size(last) != 0 || last.ends_with('|') ||
      last == "│") {
    return Ending::distinct;
  }
  if (!last.ends_with(':') && !last.ends_with('>')) return Ending::plain;
  return is_compound(last) ? Ending::distinct : Ending::colon;
}

bool Label::has_text() const {
  return std::ranges::any_of(fields(), [](auto field) { return !body_of(field).empty(); });
}

bool Label::is_generated() const {
  const auto is_word = [](std::string_view field) { return is_word_char(field.front()); };
  const auto is_separator = [](std::string_view field) { return field == "-"; };
  const std::string_view first = fields().front();
  return is_word(first) && first.find_first_of("0123456789-/") != npos &&
         std::ranges::all_of(fields(),
                             [&](auto field) { return is_word(field) || is_separator(field); });
}

bool Label::is_content() const {
  static const Pattern content(
      R"(^(?:E|(?i:info|warn(?:ing)?|err|debug|trace|fatal|critical|note|notice|hint|ok|run)"
      R"(|pass(?:ed)?|fail(?:ed|ure)?|skipped|at|from|npm|Pipeline|gw\d+|\w*(?:error|exception)))$)"
      R"(|^(?:INFO|WARN|WARNING|ERROR|DEBUG)\b|^g?make(?:\[\d+\])?$|\.[A-Za-z]\w*[:(]\d|/\w+\.[a-z]{1,4}$|::|="|)"
      R"(^[\d,]+ ?(?:/|of) ?[\d,]+$)");
  return std::ranges::any_of(fields(), [](std::string_view field) {
    return contains(field, "%") || starts_with_any(field, {"[--", "[==", "</"}) ||
           content.matches(body_of(field));
  });
}

std::string Label::shape() const { return shape_of_fields() + (ends_at_tab_ ? "\t" : ""); }

[[gnu::flatten]] std::string Label::shape_of_fields() const {
  std::string shape;
  for (const std::string_view field : fields()) {
    const std::string_view body = body_of(field);
    if (body.empty()) {
      shape += field;
    } else {
      if (field.front() == '[') shape += '[';
      shape += is_digit(body.front()) ? '0' : 'a';
      if (is_delimiter(field.back())) shape += field.back();
    }
  }
  if (is_compound(fields().back())) shape += '+';
  return shape;
}

[[gnu::flatten]] std::string Label::key() const {
  std::string key;
  for (const std::string_view field : fields()) {
    std::string_view body = body_of(field);
    while (!body.empty() && !is_varying(body)) {
      key += consume_while(body, [](char c) { return !is_digit(c); });
      consume_while(body, is_digit);
    }
    key += ' ';
  }
  return key;
}

std::string Label::name(Numbers numbers) const {
  std::string name;
  bool follows_stream = false;
  for (const std::string_view field : fields()) {
    const std::string_view body = body_of(field);
    const bool is_flag = std::exchange(follows_stream, is_stream_name(body)) && body.size() == 1;
    const bool is_number = std::ranges::all_of(body, is_digit);
    if (body.empty() || is_flag) continue;
    if (is_number ? numbers == Numbers::all : !is_varying(body)) extend(name, " ", body);
  }
  if (numbers == Numbers::none) std::erase_if(name, is_digit);
  return name;
}

}  // namespace faultline
