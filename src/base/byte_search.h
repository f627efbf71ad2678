// Testing sixteen bytes of a text at once, with the instructions that every processor has.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace faultline {

using SixteenBytes [[gnu::vector_size(16)]] = unsigned char;

inline SixteenBytes sixteen_bytes_at(std::string_view text, std::size_t offset) {
  SixteenBytes bytes;
  std::memcpy(&bytes, &text[offset], sizeof bytes);
  return bytes;
}

/// Bit i is set if the comparison of two SixteenBytes held for byte i.
template <typename Comparison>
std::uint32_t bits_of(Comparison comparison) {
#ifdef __SSE2__
  using Characters [[gnu::vector_size(16)]] = char;
  return __builtin_ia32_pmovmskb128(std::bit_cast<Characters>(comparison));
#else
  std::uint32_t bits = 0;
  for (unsigned i = 0; i < sizeof comparison; ++i) bits |= (comparison[i] & 1U) << i;
  return bits;
#endif
}

/// The offset of the first byte for which `is_wanted` holds, or the size of `text`. `is_wanted`
/// must take SixteenBytes as well as an unsigned char: a generic lambda that joins comparisons with
/// `|` and `&` does.
template <typename Predicate>
std::size_t find_byte(std::string_view text, Predicate is_wanted) {
  std::size_t offset = 0;
  if (text.size() < sizeof(SixteenBytes)) {
    while (offset < text.size() && !is_wanted(static_cast<unsigned char>(text[offset]))) ++offset;
    return offset;
  }
  const std::size_t last = text.size() - sizeof(SixteenBytes);
  for (; offset < last; offset += sizeof(SixteenBytes)) {
    const std::uint32_t bits = bits_of(is_wanted(sixteen_bytes_at(text, offset)));
    if (bits != 0) return offset + std::countr_zero(bits);
  }
  const auto last_bits =
      static_cast<std::uint16_t>(bits_of(is_wanted(sixteen_bytes_at(text, last))));
  return last + std::countr_zero(last_bits);
}

/// The same as `std::ranges::count(text, byte)`, but quicker.
inline std::size_t count_byte(std::string_view text, char byte) {
  constexpr std::size_t most_steps = UINT8_MAX;  // before a count could overflow its byte
  std::size_t count = 0;
  while (text.size() >= sizeof(SixteenBytes)) {
    SixteenBytes counts{};
    for (std::size_t step = 0; step < most_steps && text.size() >= sizeof counts; ++step) {
      counts -= std::bit_cast<SixteenBytes>(sixteen_bytes_at(text, 0) ==
                                            static_cast<unsigned char>(byte));
      text.remove_prefix(sizeof counts);
    }
    for (unsigned i = 0; i < sizeof counts; ++i) count += counts[i];
  }
  return count + std::ranges::count(text, byte);
}

}  // namespace faultline
