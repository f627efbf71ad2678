#pragma once

#include <array>
#include <cstdint>
#include <string_view>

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
    constexpr std::size_t max_bytes = 40;
    std::uint64_t word = 0;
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
