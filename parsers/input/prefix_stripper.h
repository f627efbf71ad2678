#pragma once

#include <cstdint>
#include <set>
#include <string_view>

#include "parsers/input/line.h"

namespace faultline {

/// Removes what was put around a line after its program printed it: timestamps, a CI system's
/// columns and markers, Docker's and CTest's numbers, and Markdown quoting. No parser sees these.
/// Lines must come in order.
class PrefixStripper {
 public:
  /// Narrows `line.text`, and moves what the prefixes say into the line's other fields.
  void strip(Line& line);

 private:
  /// Whether timestamps are followed by two blanks, as Jenkins' are.
  enum class Padding : std::uint8_t { unknown, present, absent };

  void strip_padding(std::string_view& text);
  void strip_quote(std::string_view& text);
  void strip_ctest_number(Line& line);

  Padding padding_ = Padding::unknown;
  bool in_quote_ = false;
  /// The numbers that are known to be those of CTest's tests.
  std::set<std::uint32_t> ctest_numbers_;
};

}  // namespace faultline
