#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace faultline {

using SixteenBytes [[gnu::vector_size(16)]] = unsigned char;

/// The offset of the first byte for which `is_wanted` holds, or the size of `text`. It tests
/// sixteen bytes at once, so `is_wanted` must take a vector as well as an unsigned char: a generic
/// lambda that joins comparisons with `|` and `&` does.
template <typename Predicate>
std::size_t find_byte(std::string_view text, Predicate is_wanted) {
  static_assert(std::endian::native == std::endian::little);
  std::size_t offset = 0;
  for (; offset + sizeof(SixteenBytes) <= text.size(); offset += sizeof(SixteenBytes)) {
    SixteenBytes bytes;
    std::memcpy(&bytes, &text[offset], sizeof bytes);
    const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(is_wanted(bytes));
    if (low != 0) return offset + std::countr_zero(low) / 8;
    if (high != 0) return offset + 8 + std::countr_zero(high) / 8;
  }
  while (offset < text.size() && is_wanted(static_cast<unsigned char>(text[offset])) == 0) ++offset;
  return offset;
}

}  // namespace faultline
