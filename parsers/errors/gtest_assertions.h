#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "faultline/report.h"

namespace faultline {

/// Reads the failed assertions of one GoogleTest test from among whatever else it prints.
class GtestAssertions {
 public:
  /// Whether the line is `file:line: Failure`, or MSVC's spelling of that.
  static bool starts_assertion(std::string_view text);

  void read(std::string_view text, LineNumber line);

  bool empty() const { return count_ == 0; }
  /// The line after the first assertion's heading.
  LineNumber line() const { return line_; }
  /// The test's message. `test` is its full name, and `parameter` what follows `GetParam() = `.
  Message message(std::string_view test, std::string_view parameter) const;
  /// A failure of `test` for each source location after the first at which an assertion failed.
  std::vector<Failure> further_failures(std::string_view test) const;

 private:
  enum class State : std::uint8_t { between, head, structure, remarks };

  void begin(std::string_view file, std::string_view number);
  void read_body(std::string_view text, LineNumber line);
  void close_assertion();

  State state_ = State::between;
  std::size_t count_ = 0;
  Message message_;
  LineNumber line_ = 0;
  std::string file_;
  std::string assertion_;            // the gist of the present one
  std::vector<std::string> places_;  // of the assertions so far, each once
  bool is_further_place_ = false;    // whether the present one is the first at a further place
  LineNumber assertion_line_ = 0;
  std::vector<Failure> further_;
  /// A blank line ends an assertion, since GoogleTest 1.14.
  bool is_past_blank_line_ = false;
  bool is_in_diff_ = false;
  int operands_left_ = 0;
  int remarks_left_ = 0;
};

}  // namespace faultline
