#include "parsers/input/landmarks.h"

#include <vector>

#include "base/text.h"

namespace faultline {

std::size_t Landmark::offset_in(std::string_view text) const {
  std::size_t offset = find_in(text, literal);
  if (offset == npos) return npos;
  const auto may_end_prefix = [](char c) {
    return is_blank(c) || c == ']' || c == '|' || c == '>';
  };
  while (offset > 0 && !may_end_prefix(text[offset - 1])) --offset;
  return offset;
}

std::span<const Landmark> all_landmarks() {
  static const std::vector<Landmark> landmarks = [] {
    std::vector<Landmark> all;
    const auto add = [&](Landmark::Kind kind, std::initializer_list<std::string_view> literals) {
      for (const std::string_view literal : literals) all.push_back({literal, kind});
    };
    add(Landmark::Kind::test_run, {"= test session starts =",
                                   "= FAILURES =",
                                   "= ERRORS =",
                                   "= short test summary info =",
                                   "[==========] ",
                                   "[ RUN ",
                                   "[  FAILED  ] ",
                                   "=== RUN ",
                                   "--- FAIL: ",
                                   "FAIL\t",
                                   "ok  \t",
                                   "test result: ",
                                   "Test Suites: ",
                                   "Test project ",
                                   "[doctest] test cases:",
                                   "FAILED (failures=",
                                   "FAILED (errors=",
                                   "Failed examples:",
                                   "Run options: ",
                                   " passing (",
                                   "test cases: ",
                                   "TAP version 1",
                                   "Test Files  ",
                                   "Test run for ",
                                   "Running Suite: ",
                                   "Test Case '"});
    add(Landmark::Kind::report,
        {"Traceback (most recent call last):", "Fatal Python error: ", "==ERROR: ", "panic: ",
         "Exception in thread \"", "CMake Error", "error[E", "FAILURE: Build ", "[Pipeline] ",
         "ImportError while loading conftest", "<testsuite"});
    add(Landmark::Kind::error,
        {": error: ", ": fatal error: ", ": error TS", "make: *** ", "]: *** ", "npm ERR! ",
         "npm error ", "[ERROR] ", "ninja: build stopped", ": FAILED:", " examples, ", " example, ",
         " tests completed, ", "Ran ", "There was 1 ", "There were "});
    add(Landmark::Kind::word, {"error: ", "Error: ", "ERROR: ", "fatal: ", "FAIL ", "FAILED "});
    return all;
  }();
  return landmarks;
}

std::size_t added_indent_of(std::string_view text) {
  // Mocha indents every line, and its count of passes by the least.
  constexpr std::size_t mochas_indent = 2;
  const std::size_t indent = indent_of(text);
  text.remove_prefix(indent);
  const bool is_mochas = !consume_while(text, is_digit).empty() && text.starts_with(" passing");
  return is_mochas ? indent - std::min(indent, mochas_indent) : indent;
}

}  // namespace faultline
