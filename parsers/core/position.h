#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "base/byte_search.h"
#include "base/text.h"

namespace faultline {

/// How much ordinary output a log has printed. Errors and their details do not count, so the
/// difference of two positions measures how much the job got done in between.
struct Position {
  std::uint64_t lines = 0;
  /// How many of the lines were unlike the recent ones. Four hundred lines of one loop count once.
  std::uint64_t shapes = 0;
};

/// Keeps the Position of a log as its lines are read. Two lines are alike if their first words are.
class PositionCounter {
 public:
  Position position() const { return position_; }

  void count(std::string_view line) {
    ++position_.lines;
    const std::uint64_t word = first_word(line);
    std::uint64_t& recent = recent_words_[(word * golden_ratio) >> (64U - slot_bits)];
    position_.shapes += recent != word ? 1 : 0;
    recent = word;
  }

 private:
  static constexpr unsigned slot_bits = 6;
  static constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;  // for Fibonacci hashing

  /// The last eight bytes of the first run of letters, or 0 if none is near the line's start.
  static std::uint64_t first_word(std::string_view line) {
    static_assert(std::endian::native == std::endian::little);
    constexpr std::size_t max_bytes = 40;
    std::uint64_t word = 0;
    if (line.size() >= sizeof(SixteenBytes) + sizeof word) {
      // Most first words lie within sixteen bytes, where no loop need guess at their end.
      const SixteenBytes lower = sixteen_bytes_at(line, 0) | 0x20;
      const std::uint32_t letters = bits_of((lower >= 'a') & (lower <= 'z'));
      const unsigned start = std::countr_zero(letters | 1U << sizeof(SixteenBytes));
      const unsigned size = std::countr_one(letters >> start);
      if (start + size < sizeof(SixteenBytes)) {
        const unsigned kept = std::min<unsigned>(size, sizeof word);
        std::memcpy(&word, &line[start + size - kept], sizeof word);
        return __builtin_bswap64(word) >> (8 * (sizeof word - kept));
      }
    }
    for (const char byte : line.substr(0, max_bytes)) {
      if (is_letter(byte)) {
        word = (word << 8U) | static_cast<unsigned char>(byte);
      } else if (word != 0) {
        break;
      }
    }
    return word;
  }

  Position position_;
  std::array<std::uint64_t, std::size_t{1} << slot_bits> recent_words_{};
};

}  // namespace faultline
