#include "normalise/vocabulary.h"

#include <array>
#include <boost/unordered/unordered_flat_set.hpp>

#include "base/text.h"
#include "normalise/literal_set.h"

namespace faultline {

bool is_word_byte(char c) { return is_word_char(c) || static_cast<unsigned char>(c) >= 0x80; }

bool is_commonplace(std::string_view word) {
  using Words = boost::unordered_flat_set<std::string_view, TextHash>;
  static const Words words = [] {
    const auto listed = split(
        "about aborted actual after all already an and any are argument array assert assert_eq "
        "assertion at attribute bad be been bool bounds build but by call callable called can "
        "cannot check code command completed condition core correct could deep deleted dict did "
        "differ division does dumped equal equality equals error errors exceeded exit exited "
        "expect expected explicit fail failed failure false fatal fault float for found from "
        "function get given got greater has have in index instead int integer invalid io is it "
        "item iterable java key lang left len length less list lists make match max message min "
        "must negative nil no non none nonetype not null nullptr number object of ok on or org "
        "out panicked positive process raise range received require response result results ret "
        "return returned right script segfault segmentation self should size status str string "
        "subscriptable success test than that the these this timed timeout to tobe toequal true "
        "tuple type undefined unexpected unknown value values vs want was were when which with "
        "wrong zero caught defined exception nothing raised raises throw thrown throws warn warning warnings",
        " ");
    return Words(listed.begin(), listed.end());
  }();
  constexpr std::size_t longest = 16;
  if (word.size() < 2 || word.ends_with("Error") || word.ends_with("Exception")) return true;
  if (word.size() > longest) return false;
  std::array<char, longest> lower{};
  std::ranges::transform(word, lower.begin(), lower_case);
  return words.contains({lower.data(), word.size()});
}

std::string_view exception_type_of(std::string_view line) {
  static constexpr auto is_in_name = [] {
    std::array<bool, 256> table{};
    for (char c = ' '; c <= '~'; ++c) table[c] = is_word_char(c) || c == '.' || c == '$';
    return table;
  }();
  const std::string_view name = consume_while(line, [](unsigned char c) { return is_in_name[c]; });
  const std::string_view last = name.substr(name.rfind('.') + 1);
  const bool is_class =
      !last.empty() && is_upper(last.front()) && std::ranges::any_of(last, is_lower) &&
      (last.size() < name.size() || std::ranges::any_of(last.substr(1), is_upper));
  const bool is_type = is_class || is_any_of(name, {"Error", "Exception"});
  return is_type && (line.empty() || starts_with_any(line, {":", " ["})) ? name : "";
}

bool is_assertion(std::string_view line) {
  const std::string_view type = exception_type_of(line);
  if (contains_any(type, {"Assertion", "ComparisonFailure"})) return true;
  consume(line, "Error: ");
  return starts_with_any(line, {"assert ", "assertion ", "Expected", "expected", "expect(",
                                "Value of: ", "Failed: DID NOT", "Failed asserting"});
}

bool is_stock_error(std::string_view line) {
  static const LiteralSet wordings = [] {
    LiteralSet set;
    set.add(std::to_array<std::string_view>(
        {"NullPointerException", "NullReferenceException", "ClassCastException",
         "OutOfBoundsException", "Option::unwrap()", "nil pointer dereference", "for nil",
         "Cannot read propert", "Cannot set propert", "'NoneType'", "unsupported operand type",
         "values to unpack", "unhashable type", "not supported between instances",
         "invalid literal for", "recursion depth", "call stack size"}));
    return set;
  }();
  return wordings.find_in(line) != 0;
}

bool is_http_error(std::string_view number) {
  return is_any_of(number, {"400", "401", "403", "404", "405", "408", "409", "410", "413", "422",
                            "429", "500", "501", "502", "503", "504"});
}

}  // namespace faultline
