#pragma once

#include <algorithm>
#include <cstdint>

namespace faultline {

/// `total - part`, or 0 where that would be negative, as the figures of a garbled log may make it.
constexpr std::uint64_t remainder_of(std::uint64_t total, std::uint64_t part) {
  return total - std::min(total, part);
}

}  // namespace faultline
