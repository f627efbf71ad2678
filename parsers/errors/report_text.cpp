#include "parsers/errors/report_text.h"

#include "base/pattern.h"
#include "base/text.h"
#include "parsers/errors/gtest_assertions.h"
#include "parsers/errors/python_error.h"
#include "parsers/errors/stack_error.h"

namespace faultline {
namespace {

template <typename Reader>
Reader read_all(std::string_view text) {
  Reader reader;
  while (!text.empty()) reader.read(trim_right(consume_until(text, "\n")), 1);
  return reader;
}

}  // namespace

Message message_from_report(std::string_view test, std::string_view summary,
                            std::string_view body) {
  // GoogleTest's XML heads an assertion with its bare location.
  static const Pattern gtest_heading(R"(^(unknown file|\S+\.(?:cc|cpp|cxx|cu|h|hpp):\d+)\n)");
  std::string console(body);
  gtest_heading.replace(console, "\\1: Failure\n");
  if (const auto gtest = read_all<GtestAssertions>(console); !gtest.empty()) {
    return gtest.message(test, "");
  }
  if (const auto python = read_all<PythonError>(body); python.has_exception()) {
    Message message = python.message();
    add_test_context(message, test);
    return message;
  }
  const auto stack = read_all<StackError>(body);
  const bool body_says_it = stack.has_frames() || contains(body, before(summary, "\n"));
  if (!stack.empty() && (body_says_it || summary == "Failed")) return stack.message();
  return read_all<StackError>(concat({summary, "\n", body})).message();
}

}  // namespace faultline
