#include "cluster/first_difference.h"

#include <algorithm>
#include <utility>

#include "base/pattern.h"
#include "base/text.h"
#include "normalise/vocabulary.h"

namespace faultline {
namespace {

using Values = std::pair<std::string_view, std::string_view>;

std::optional<Values> compared_values(const Message& message) {
  static const Pattern gtest(
      R"(^Expected equality of these values:\n  (.*)(?:\n    Which is: (.*))?\n  (.*)(?:\n    Which is: (.*))?)");
  static const Pattern junit(R"(expected: ?<(.*)> but was: ?<(.*)>)");
  if (const auto found = gtest.find(message.text)) {
    const auto value = [&](int expression) {
      return (*found)[expression + 1].empty() ? (*found)[expression] : (*found)[expression + 1];
    };
    return Values{value(1), value(3)};
  }
  std::string_view line = message.headline();
  if (const auto found = junit.find(line)) return Values{(*found)[1], (*found)[2]};
  for (const std::string_view lead : {"Error: ", " differ: ", "assert "}) {
    if (contains(before(before(line, " == "), " != "), lead)) line = after(line, lead);
  }
  for (const std::string_view comparison : {" == ", " != "}) {
    if (contains(line, comparison)) {
      return Values{before(line, comparison), after(line, comparison)};
    }
  }
  return std::nullopt;
}

/// Removes a word, or one other character, and any spaces before it.
std::string_view take_token(std::string_view& text) {
  text = trim_left(text);
  const std::string_view word = consume_while(text, is_word_byte);
  if (!word.empty() || text.empty()) return word;
  return std::exchange(text, text.substr(1)).substr(0, 1);
}

}  // namespace

std::optional<std::string> first_difference_in(const Message& message) {
  std::optional<Values> values = compared_values(message);
  for (std::string_view shared; values;) {
    const std::string_view left = take_token(values->first);
    const std::string_view right = take_token(values->second);
    if (left.empty() || right.empty() || (left != right && shared.empty())) break;
    if (left != right) {
      // An empty list or string says too little about the bug.
      if (contains_any(concat({shared, left, " ", shared, right}),
                       {"[]", "{}", "()", "''", "\"\""})) {
        break;
      }
      return concat({shared, std::min(left, right), " and ", shared, std::max(left, right)});
    }
    shared = left;
  }
  return std::nullopt;
}

}  // namespace faultline
