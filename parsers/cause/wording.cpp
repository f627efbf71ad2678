#include "parsers/cause/wording.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include "base/byte_search.h"
#include "base/pattern.h"

namespace faultline {
namespace {

/// `text` with `q` for each letter that is not ASCII, and `?` for any other such character. A
/// pattern then needs no class of all letters, which takes RE2 several milliseconds to compile.
std::string with_ascii_letters(std::string_view text) {
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  std::size_t offset = find_byte(text, [](auto c) { return c >= 0x80; });
  std::string ascii(text.substr(0, offset));
  while (offset < text.size()) {
    UChar32 character = 0;
    // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): that is inside ICU's macro
    U8_NEXT_OR_FFFD(bytes, offset, text.size(), character);
    if (character < 0x80) {
      ascii += static_cast<char>(character);
    } else {
      ascii += u_isalpha(character) != 0 ? 'q' : '?';
    }
  }
  return ascii;
}

}  // namespace

bool sounds_like_failed_check(std::string_view line) {
  static const Pattern words(
      R"((?i)\b(below|under the|over the|exceed\w*|too \w+|less than|more than|out of (date|sync))"
      R"(|stale|differs?|drift\w*|mismatch\w*|missing|violat\w+|regress\w+|forbidden|reject\w*)"
      R"(|would|must|should|needs?|lacks?|not|no longer|broken|unexpected\w*|leak\w*|dropped)\b)");
  return words.matches(line);
}

bool sounds_like_complaint(std::string_view line) {
  static const Pattern words(
      R"((?i)\b(illegal|unknown|unrecogni[sz]ed|unsupported|undefined|unused|expected|no such|bad)"
      R"(|wrong|incorrect|exception|panic|unavailable|refused|required|never)\b)");
  return words.matches(line);
}

bool sounds_like_advice(std::string_view line) {
  static const Pattern start(
      R"((?i)^\W*(please|see|hint|help|try|run|check|visit|use|if|to \w+|for (more|further))\b)");
  return start.matches(line);
}

bool sounds_like_failed_command(std::string_view line) {
  static const Pattern wording(
      R"((?i)\b(command|process|script|subprocess) failed\b|\b(bad|non-?zero) exit|exit(ed with)? (status|code|value):? [1-9])");
  return wording.matches(line);
}

bool sounds_like_error_handling(std::string_view traced_command) {
  static const Pattern handling(
      R"(^\++ (?:sudo )?(?:\w+=|'?\[|(?:echo|printf|cat|tail|ls|date|return|break|continue|false|test)"
      R"(|set|local|cd|popd|rm|rmdir|kill|pkill|wait|sleep|umount|for|case)(?: |$)|\(\()"
      R"(|\S*(?i:exit|clean|teardown|trap|finish|err|fail|die|abort|log)|docker.* (?:down|rm|stop|logs)\b))");
  return handling.matches(traced_command);
}

bool has_only_stock_words(std::string_view line) {
  static const Pattern stock_line(
      R"((?i)^[^a-z]*(?:(?:a|aborted|aborting|above|an|and|are|below|builds?|commands?|completed)"
      R"(|details|detected|due|during|encountered|err|errors?|execution|exiting|failed|failures?)"
      R"(|fatal|finished|for|found|halted|has|have|in|is|jobs?|logs?|more|multiple|occurred|of|one)"
      R"(|or|output|please|previous|problems?|process|run|script|see|several|some|something|steps?)"
      R"(|tasks?|tests?|the|there|this|to|unexpected|unknown|was|went|were|with|wrong))"
      R"((?:[^a-z]+|$))+$)");
  return stock_line.matches(with_ascii_letters(line));
}

bool has_few_words(std::string_view text) {
  static const Pattern four_words(R"((?:[A-Za-z]{2}.*\s.*){3}[A-Za-z]{2})");
  return !four_words.matches(with_ascii_letters(text));
}

bool says_error_in_capitals(std::string_view line) {
  static const Pattern words(R"(\b(ERROR|FAIL|FAILED|FAILURE|FATAL)\b)");
  return words.matches(line);
}

}  // namespace faultline
