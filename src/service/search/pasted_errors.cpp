#include "service/search/pasted_errors.h"

#include <algorithm>
#include <string>
#include <utility>

#include "base/text.h"
#include "faultline/error.h"
#include "faultline/log_parser.h"

namespace faultline {
namespace {

constexpr std::size_t max_pasted_errors = 8;

struct ParsedPaste {
  std::vector<Failure> failures;
  /// The lines that are not blank, without colour, timestamps or other prefixes.
  std::vector<std::string> lines;
};

ParsedPaste parse_paste(std::string_view text, const Rules& rules) try {
  ParsedPaste paste;
  const auto keep_line = [&](std::string_view line) {
    if (!trim(line).empty()) paste.lines.emplace_back(trim(line));
  };
  LogParser parser({.rules = rules, .outcome = Outcome::failed, .on_line = keep_line});
  parser.feed(concat({text, "\n"}));
  paste.failures = parser.finish().failures;
  // Told that a log failed, the parser always names a cause, if only its last line.
  std::erase_if(paste.failures, [](const Failure& failure) {
    return failure.confidence == Confidence::low || failure.message.text.empty();
  });
  return paste;
} catch (const Error&) {
  return {};  // it is not text to the parser, but its words can still be searched for
}

/// Returns the first line of each error that pytest marked with "E". Its parser reads these only
/// below a section's heading, which a paste often lacks.
std::vector<std::string_view> marked_errors(const std::vector<std::string>& lines) {
  std::vector<std::string_view> errors;
  bool is_in_error = false;
  for (std::string_view line : lines) {
    const bool is_marked = line == "E" || consume(line, "E ");
    if (is_marked && !is_in_error) errors.push_back(trim(line));
    is_in_error = is_marked;
  }
  return errors;
}

}  // namespace

std::vector<Message> find_pasted_errors(std::string_view text, const Rules& rules) {
  if (trim_space(text).empty()) return {};
  const ParsedPaste paste = parse_paste(text, rules);
  std::vector<Message> errors;
  const auto add = [&](Message error) {
    if (trim(error.headline()).empty()) return;
    const bool is_new = std::ranges::find(errors, error.text, &Message::text) == errors.end();
    if (is_new && errors.size() < max_pasted_errors) errors.push_back(std::move(error));
  };
  for (const Failure& failure : paste.failures) add(failure.message);
  for (const std::string_view line : marked_errors(paste.lines)) add({.text = std::string(line)});

  const bool is_one_line = !contains(trim_space(text), "\n");
  if (is_one_line || errors.empty()) {
    add({.text = replace_all(trim_space(text), "\n", " ")});
    if (!paste.lines.empty()) add({.text = joined(paste.lines, " ")});
  }
  return errors;
}

}  // namespace faultline
