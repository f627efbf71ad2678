#pragma once

#include <cstdint>
#include <set>
#include <string_view>

#include "parsers/input/line.h"

namespace faultline {

/// Removes what carriers add to the start and end of each line. No parser knows these.
class PrefixStripper {
 public:
  /// Narrows `line.text`, and moves what the prefixes say into the line's other fields.
  void strip(Line& line);

 private:
  void strip_quote(std::string_view& text);
  void strip_ctest_number(Line& line);

  bool in_quote_ = false;
  std::set<std::uint32_t> ctest_numbers_;
};

}  // namespace faultline
