#pragma once

#include <string_view>

#include "base/text.h"

namespace faultline {

/// Whether the text is a cluster's id, or enough of its first digits to look it up by.
constexpr bool is_id_prefix(std::string_view text) {
  constexpr std::size_t min_digits = 4;
  constexpr std::size_t max_digits = 16;
  return text.size() >= min_digits && text.size() <= max_digits &&
         text.find_first_not_of("0123456789abcdefABCDEF") == npos;
}

}  // namespace faultline
