#include "normalise/literal_set.h"

#include <bit>

#include "base/text.h"

namespace faultline {

LiteralSet::Members LiteralSet::add(std::span<const std::string_view> literals) {
  Members added = 0;
  for (const std::string_view literal : literals) {
    literals_.at(size_) = literal;
    const Members bit = Members{1} << size_++;
    added |= bit;
    for (std::size_t i = 0; i < filtered_bytes; ++i) {
      for (std::size_t c = 0; c < allowing_[i].size(); ++c) {
        if (i >= literal.size() || literal[i] == static_cast<char>(c)) allowing_[i][c] |= bit;
      }
    }
  }
  return added;
}

LiteralSet::Members LiteralSet::find_in(std::string_view text) const {
  static_assert(filtered_bytes == 3);
  Members found = 0;  // at first, those whose first bytes the text has
  // The text is read backwards. These have the literals that the next one and two bytes allow as
  // their third, and as their second and third. Past its end, the text is taken to have NULs.
  Members by_third = allowing_[2][0];
  Members by_rest = allowing_[1][0] & by_third;
#pragma GCC unroll 4
  for (std::size_t at = text.size(); at-- > 0;) {
    const auto c = static_cast<unsigned char>(text[at]);
    found |= allowing_[0][c] & by_rest;
    by_rest = allowing_[1][c] & by_third;
    by_third = allowing_[2][c];
  }
  for (Members rest = found; rest != 0; rest &= rest - 1) {
    const int index = std::countr_zero(rest);
    if (!contains(text, literals_[index])) found &= ~(Members{1} << index);
  }
  return found;
}

}  // namespace faultline
