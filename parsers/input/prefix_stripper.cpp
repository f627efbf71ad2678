#include "parsers/input/prefix_stripper.h"

#include <array>
#include <bit>
#include <cstring>

#include "base/text.h"

namespace faultline {
namespace {

/// Eight characters, in which `0` stands for any digit and `?` for anything, compared at once.
class Shape {
 public:
  static constexpr std::size_t size = 8;

  consteval Shape(const char* shape) {
    std::array<char, size> mask{};
    std::array<char, size> bits{};
    for (std::size_t i = 0; i < size; ++i) {
      if (shape[i] == '?') continue;
      mask[i] = shape[i] == '0' ? '\xF0' : '\xFF';
      bits[i] = shape[i];
    }
    mask_ = std::bit_cast<std::uint64_t>(mask);
    bits_ = std::bit_cast<std::uint64_t>(bits);
  }

  bool starts(std::string_view text) const {
    if (text.size() < size) return false;
    std::uint64_t word = 0;
    std::memcpy(&word, text.data(), size);
    return (word & mask_) == bits_;
  }

 private:
  std::uint64_t mask_;
  std::uint64_t bits_;
};

bool consume_shape(std::string_view& text, Shape shape) {
  if (!shape.starts(text)) return false;
  text.remove_prefix(Shape::size);
  return true;
}

bool consume_gap(std::string_view& text) { return text.empty() || consume(text, " "); }

/// `W:<TAB> `, the status that TeamCity puts after a timestamp. It is a blank or one letter.
bool consume_teamcity_status(std::string_view& text) {
  if (text.size() < 2 || text[1] != ':' || !contains(" iWEF", text.substr(0, 1))) return false;
  text.remove_prefix(2);
  consume_while(text, [](char c) { return c == '\t'; });
  consume(text, " ");
  return true;
}

/// `2024-04-26T08:26:45.642Z `, `08:26:45 ` or `Apr 26 08:26:45 `, each also in brackets.
bool strip_timestamp(std::string_view& text) {
  std::string_view rest = text;
  const bool bracketed = consume(rest, "[");
  if (consume_shape(rest, "0000-00-")) {
    if (!Shape("00?00:00").starts(rest)) return false;
    rest.remove_prefix(3);
  } else if (Shape("??? ?0 0").starts(rest) && is_upper(rest.front())) {
    rest.remove_prefix(7);
  }
  if (!consume_shape(rest, "00:00:00")) return false;
  if (consume_shape(rest, ".0000000") || consume(rest, ".")) consume_while(rest, is_digit);
  if (consume(rest, "+") || consume(rest, "-")) {
    consume_while(rest, [](char c) { return is_digit(c) || c == ':'; });
  }
  consume(rest, "Z");
  if (bracketed && !consume(rest, "]")) return false;
  if (!(bracketed && consume_teamcity_status(rest)) && !consume_gap(rest)) return false;
  text = rest;
  return true;
}

/// The stream that GitLab names after a timestamp: `00O `, `01E+`.
void strip_gitlab_stream(std::string_view& text) {
  if (text.size() < 3 || (text[2] != 'O' && text[2] != 'E')) return;
  std::string_view rest = text.substr(3);
  if (is_digit(text[0]) && is_digit(text[1]) && (consume(rest, "+") || consume_gap(rest))) {
    text = rest;
  }
}

/// `section_start:1700000000:name`, where pasting has lost the redraw that hides it.
void strip_gitlab_section(std::string_view& text) {
  if (!starts_with_any(text, {"section_start:1", "section_end:1"})) return;
  consume_until(text, " ");
}

/// GitHub's web page shows `##[error]` as `Error: `. Programs print that too, so only GitHub's own
/// closing messages count as annotations.
bool strip_shown_annotation(std::string_view& text) {
  return starts_with_any(text, {"Error: Process completed with exit code",
                                "Error: The operation was canceled."}) &&
         consume(text, "Error: ");
}

void strip_bom(std::string_view& text) { consume(text, "\xEF\xBB\xBF"); }

/// `job<TAB>step<TAB>timestamp `, from `gh run view --log`.
bool strip_gh_columns(Line& line) {
  if (line.text.find('\t') == npos) return false;
  std::string_view rest = after(line.text, "\t");
  const std::string_view step = consume_until(rest, "\t");
  strip_bom(rest);
  if (!strip_timestamp(rest)) return false;
  line.job = before(line.text, "\t");
  line.text = rest;
  if (step != "UNKNOWN STEP") line.step = step;
  return true;
}

/// `#12 3.45 `, from BuildKit. Its own remarks, such as `#12 DONE`, stay in the main channel.
void strip_docker_stage(Line& line) {
  std::string_view rest = line.text;
  if (!consume(rest, "#")) return;
  const auto stage = to_number<std::uint32_t>(consume_while(rest, is_digit));
  if (!stage || !consume(rest, " ") || consume_while(rest, is_digit).empty()) return;
  if (!consume(rest, ".") || consume_while(rest, is_digit).empty() || !consume_gap(rest)) return;
  line.text = rest;
  line.channel = {ChannelId::Source::docker, *stage};
}

/// `| text | |`, as a browser copies a table of lines.
void strip_table_bars(std::string_view& text) {
  if (!text.ends_with(" |") || !consume(text, "|")) return;
  consume_suffix(text, " |");
  consume_suffix(text, " |");
  consume(text, " ");
}

/// Whether one of the prefixes that may follow a timestamp starts with this character.
bool may_start_marker(char c) {
  static constexpr auto table = [] {
    std::array<bool, 256> starts{};
    for (const char first : std::string_view("#Es>`0123456789")) starts[first] = true;
    return starts;
  }();
  return table[static_cast<unsigned char>(c)];
}

}  // namespace

// Every line passes through here, and inlined, each prefix that it lacks costs one comparison.
[[gnu::flatten]] void PrefixStripper::strip(Line& line) {
  std::string_view& text = line.text;
  text = trim_right(text);
  strip_bom(text);
  strip_table_bars(text);
  strip_quote(text);
  if (strip_timestamp(text) || strip_gh_columns(line)) {
    strip_padding(text);
    strip_gitlab_stream(text);
    strip_timestamp(text);  // of a script that stamps its own lines
  }
  if (text.empty() || !may_start_marker(text.front())) return;
  if (consume(text, "##[error]") || strip_shown_annotation(text)) line.annotated = true;
  strip_gitlab_section(text);
  strip_docker_stage(line);
  strip_ctest_number(line);
  // Tools also start lines of their own with "> ". Dropping it everywhere makes a quoted log and a
  // clean one read alike.
  if (!text.starts_with(">  ")) consume(text, "> ");
  if (text.starts_with("```")) text = {};
  text = trim_right(text);
}

/// The second blank is part of the timestamp until some line lacks it.
void PrefixStripper::strip_padding(std::string_view& text) {
  if (padding_ == Padding::absent || text.empty()) return;
  if (text.front() != ' ') {
    padding_ = Padding::absent;
  } else if (padding_ == Padding::present || indent_of(text) == 1) {
    padding_ = Padding::present;
    text.remove_prefix(1);
  }
}

void PrefixStripper::strip_quote(std::string_view& text) {
  // Outside a quote, ">   " is how pytest points at the failing line.
  in_quote_ = text == ">" || (text.starts_with("> ") && (in_quote_ || !text.starts_with(">  ")));
  if (in_quote_) text.remove_prefix(std::min<std::size_t>(text.size(), 2));
}

/// `12: `, from `ctest -V`. A number counts only once a test has shown that it is one.
void PrefixStripper::strip_ctest_number(Line& line) {
  constexpr std::size_t max_numbers = 100'000;
  std::string_view rest = line.text;
  const std::string_view digits = consume_while(rest, is_digit);
  if (digits.empty() || !consume(rest, ":") || !consume_gap(rest)) return;
  const auto number = to_number<std::uint32_t>(digits);
  if (!number) return;
  if (starts_with_any(rest, {"Test command: ", "[ RUN ", "[====", "[----"})) {
    if (ctest_numbers_.size() < max_numbers) ctest_numbers_.insert(*number);
  } else if (!ctest_numbers_.contains(*number)) {
    return;
  }
  line.text = rest;
  line.channel = {ChannelId::Source::ctest, *number};
}

}  // namespace faultline
