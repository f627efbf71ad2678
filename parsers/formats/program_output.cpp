#include "parsers/formats/program_output.h"

#include <map>

#include "base/text.h"

namespace faultline {

ProgramOutput read_program_output(std::string_view output, const Rules& rules) {
  if (std::ranges::none_of(output, is_letter)) return {};
  LogParser parser({.rules = rules, .outcome = Outcome::failed, .max_xml_depth = 0});
  parser.feed(output);
  const LogReport report = parser.finish();

  ProgramOutput found{.is_partial = report.partial()};
  const auto add = [&](std::string line, std::string_view error) {
    extend(line, ": ", error);
    found.errors.push_back(std::move(line));
  };
  std::map<std::string_view, const Message*> by_test;
  for (const Failure& failure : report.failures) {
    if (failure.flaky) continue;
    add(failure.test, failure.message.title());
    if (!failure.test.empty() && !failure.message.text.empty()) {
      by_test.emplace(failure.test, &failure.message);
    }
  }
  if (by_test.size() > 1) found.leading_message = *by_test.begin()->second;
  for (const UnlistedError& error : report.unlisted_errors) {
    if (error.confidence == Confidence::high) add(error.test, error.text);
  }
  return found;
}

}  // namespace faultline
