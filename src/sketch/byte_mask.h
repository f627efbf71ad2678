#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace faultline {

/// One bit for each byte of a text. A search must have something to find: none checks its bounds.
/// The bits start with any value.
template <std::uint32_t capacity>
class ByteMask {
 public:
  static constexpr std::uint32_t word_bits = 64;
  static_assert(capacity % word_bits == 0 && std::endian::native == std::endian::little);

  /// Where the bits from `at` on are stored. `at` must be a multiple of 8.
  std::uint8_t* bytes_at(std::uint32_t at) {
    return reinterpret_cast<std::uint8_t*>(words_.data()) + at / 8;
  }
  std::uint64_t& word(std::uint32_t index) { return words_[index]; }

  void set(std::uint32_t at) { words_[at / word_bits] |= std::uint64_t{1} << (at % word_bits); }

  void clear(std::uint32_t begin, std::uint32_t end) {
    std::uint64_t bits = from(begin);
    for (std::uint32_t i = begin / word_bits; i < end / word_bits; ++i, bits = from(0)) {
      words_[i] &= ~bits;
    }
    words_[end / word_bits] &= ~bits | from(end);
  }

  /// The first position from `at` on whose bit is `value`.
  std::uint32_t next(bool value, std::uint32_t at) const {
    std::uint32_t i = at / word_bits;
    std::uint64_t bits = matches(value, i) & from(at);
    while (bits == 0) bits = matches(value, ++i);
    return i * word_bits + std::countr_zero(bits);
  }

  /// The position after the last one before `at` whose bit is `value`.
  std::uint32_t after_previous(bool value, std::uint32_t at) const {
    std::uint32_t i = at / word_bits;
    std::uint64_t bits = matches(value, i) & ~from(at);
    while (bits == 0) bits = matches(value, --i);
    return (i + 1) * word_bits - std::countl_zero(bits);
  }

 private:
  /// The bits of a word from position `at` on.
  static std::uint64_t from(std::uint32_t at) { return ~std::uint64_t{0} << (at % word_bits); }
  std::uint64_t matches(bool value, std::uint32_t i) const {
    return value ? words_[i] : ~words_[i];
  }

  std::array<std::uint64_t, capacity / word_bits> words_;
};

}  // namespace faultline
