#pragma once

#include <string_view>

#include "base/text.h"

namespace faultline {

/// Whether the text is a cluster's id, or enough of its first digits to look it up by.
constexpr bool is_id_prefix(std::string_view text) {
  return text.size() >= 4 && text.size() <= 16 &&
         text.find_first_not_of("0123456789abcdefABCDEF") == npos;
}

}  // namespace faultline
