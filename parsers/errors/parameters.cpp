#include "parsers/errors/parameters.h"

#include "base/text.h"

namespace faultline {

void note_parameters(Message& message, std::string_view parameters) {
  constexpr std::size_t max_parameter_bytes = 400;
  parameters = clip(parameters, max_parameter_bytes);
  const std::string_view gist = message.gist_or_headline();
  while (!parameters.empty()) {
    const std::string_view word = consume_while(parameters, is_word_char);
    consume_while(parameters, [](char c) { return !is_word_char(c); });
    // Numbers are masked anyway, and the other short words turn up in messages by chance.
    const bool is_telling = word.size() >= 3 && !is_digit(word.front()) &&
                            !is_any_of(word, {"None", "True", "False", "true", "false", "not"});
    if (is_telling && contains(gist, word)) extend(message.parameters, "\n", word);
  }
}

}  // namespace faultline
