#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace faultline {

/// Tells which of a few dozen literals a short text holds, in one pass. On a line of an error
/// message that is many times faster than a search for each.
class LiteralSet {
 public:
  /// A bit for each literal.
  using Members = std::uint64_t;

  /// Adds literals, which must not be empty and must outlive the set, and returns their bits.
  /// Throws std::out_of_range if there are more literals than bits.
  Members add(std::span<const std::string_view> literals);
  Members find_in(std::string_view text) const;

 private:
  static constexpr std::size_t filtered_bytes = 3;

  std::array<std::string_view, 64> literals_;
  std::size_t size_ = 0;
  /// `allowing_[i][c]` has the literals whose byte i is c, and those that have no byte i.
  std::array<std::array<Members, 256>, filtered_bytes> allowing_{};
};

}  // namespace faultline
