// The first stage of the SIMD tokeniser: where the pieces of a block of lines begin and end.
// normalise/tokens.h defines pieces and runs. Highway includes this once per instruction set.
//
// As in simdjson, bytes are classified a vector at a time into bit masks, and positions are read
// from the masks. Only paths and comparisons are looked at one by one.

#if defined(FAULTLINE_PIECE_FINDER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FAULTLINE_PIECE_FINDER_INL_H
#undef FAULTLINE_PIECE_FINDER_INL_H
#else
#define FAULTLINE_PIECE_FINDER_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <span>

#include "normalise/tokens.h"
#include "sketch/byte_mask.h"

HWY_BEFORE_NAMESPACE();
namespace faultline::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// For each value of a byte, the positions of its set bits.
alignas(32) constexpr auto set_bits_of = [] {
  std::array<std::array<std::uint32_t, 8>, 256> table{};
  for (unsigned byte = 0; byte < table.size(); ++byte) {
    for (unsigned bits = byte, i = 0; bits != 0; bits &= bits - 1) {
      table[byte][i++] = std::countr_zero(bits);
    }
  }
  return table;
}();

/// Lists the items of a block in order. An item is a piece, a comparison or, if it is empty, some
/// directories. Positions count from the start of `text()`, which has a margin before the block.
class PieceFinder {
 public:
  static constexpr std::uint32_t max_block_bytes = 8192;
  /// LFs on both sides of the block, which vectors may read and searches stop at.
  static constexpr std::uint32_t margin = 64;
  /// Room for the block, its margins, and what rounds it up to a whole word of a mask.
  static constexpr std::uint32_t capacity = max_block_bytes + 3 * margin;
  using Positions = std::array<std::uint32_t, capacity>;

  /// Reads the lines of `bytes` that lie between `offsets`, as in a LineBatch. Returns false if
  /// they have a broken UTF-8 punctuation mark, which is left to the scalar tokeniser.
  bool read(std::string_view bytes, std::span<const std::uint32_t> offsets) {
    offsets_ = offsets;
    end_ = position_of(offsets.back());
    std::memset(text_.data(), '\n', margin);
    std::memcpy(&text_[margin], &bytes[offsets.front()], end_ - margin);
    std::memset(&text_[end_], '\n', std::size_t{2} * margin);
    if (!classify_bytes()) return false;
    mask_directories();
    mark_comparisons();
    list_items();
    return true;
  }

  std::uint32_t position_of(std::uint32_t offset) const { return offset - offsets_[0] + margin; }
  const char* text() const { return text_.data(); }
  token_detail::Scanner scanner() const { return {text(), end_, host_traits}; }

  std::uint32_t count() const { return count_; }
  /// How many items begin before the position, which may be the end of the block.
  std::uint32_t count_before(std::uint32_t at) const {
    const Begun& begun = begun_[at / Mask::word_bits];
    return begun.before +
           std::popcount(begun.bits & ((std::uint64_t{1} << (at % Mask::word_bits)) - 1));
  }
  /// After the items, both lists go on with `margin` empty ones at the end of the block.
  const Positions& begins() const { return begins_; }
  const Positions& ends() const { return ends_; }

 private:
  using Bytes = hn::CappedTag<std::uint8_t, margin>;
  using Mask = ByteMask<capacity>;

  /// The items that begin in one word of a mask, and how many began before them.
  struct Begun {
    std::uint32_t before;
    std::uint64_t bits;
  };

  /// For each low nibble, a bit for each high nibble with which it has one of the traits.
  static constexpr std::array<std::uint8_t, 16> nibble_table(std::uint8_t traits) {
    std::array<std::uint8_t, 16> table{};
    for (unsigned c = 0; c < 0x80; ++c) {
      if ((host_traits.of[c] & traits) != 0) {
        table[c % 16] |= static_cast<std::uint8_t>(1U << (c / 16));
      }
    }
    return table;
  }

  /// Which bytes are ASCII and have one of the traits.
  template <std::uint8_t traits>
  static HWY_INLINE hn::Mask<Bytes> have(hn::Vec<Bytes> bytes) {
    alignas(16) static constexpr auto by_low = nibble_table(traits);
    alignas(16) static constexpr std::array<std::uint8_t, 16> by_high{1, 2, 4, 8, 16, 32, 64, 128};
    const Bytes d;
    const auto low =
        hn::TableLookupBytes(hn::LoadDup128(d, by_low.data()), hn::And(bytes, hn::Set(d, 15)));
    const auto high =
        hn::TableLookupBytes(hn::LoadDup128(d, by_high.data()), hn::ShiftRight<4>(bytes));
    return hn::Not(hn::Eq(hn::And(low, high), hn::Zero(d)));
  }

  std::uint32_t word_count() const { return end_ / Mask::word_bits + 1; }

  bool classify_bytes() {
    using namespace token_detail;
    const Bytes d;
    const auto* const text = reinterpret_cast<const std::uint8_t*>(text_.data());
    const auto lead = hn::Set(d, punctuation_lead);
    const auto top_bit = hn::Set(d, 0x80);
    auto broken = hn::FirstN(d, 0);
    const std::uint32_t end = word_count() * Mask::word_bits;
    for (std::uint32_t at = margin; at < end; at += static_cast<std::uint32_t>(hn::Lanes(d))) {
      const auto bytes = hn::LoadU(d, text + at);
      const auto previous = hn::LoadU(d, text + at - 1);
      const auto follows_lead =
          hn::Or(hn::Eq(previous, lead), hn::Eq(hn::LoadU(d, text + at - 2), lead));
      const auto is_continuation = hn::Eq(hn::And(bytes, hn::Set(d, 0xC0)), top_bit);
      broken = hn::Or(broken, hn::AndNot(is_continuation, follows_lead));
      const auto is_wide_letter =
          hn::AndNot(hn::Or(follows_lead, hn::Eq(bytes, lead)), hn::TestBit(bytes, top_bit));
      hn::StoreMaskBits(d, hn::Or(have<in_piece>(bytes), is_wide_letter), in_item_.bytes_at(at));
      hn::StoreMaskBits(d, hn::Or(have<in_run>(bytes), is_wide_letter), in_run_.bytes_at(at));
      hn::StoreMaskBits(d, have<slash>(bytes), slashes_.bytes_at(at));
      hn::StoreMaskBits(d, hn::And(have<comparing>(bytes), hn::Eq(previous, hn::Set(d, ' '))),
                        spaced_signs_.bytes_at(at));
    }
    // These bits end the searches.
    in_run_.word(0) = 0;
    slashes_.set(end_);
    spaced_signs_.set(end_);
    return hn::AllFalse(d, broken);
  }

  /// Replaces the pieces of each path's directories, and of each URL's path, with an empty item.
  void mask_directories() {
    const token_detail::Scanner text = scanner();
    std::fill_n(&empty_items_.word(0), word_count(), 0);
    for (std::uint32_t first = slashes_.next(true, margin); first < end_;) {
      const std::uint32_t run_end = in_run_.next(false, first);
      const std::uint32_t name = slashes_.after_previous(true, run_end);
      const token_detail::Run run{in_run_.after_previous(false, first), run_end, name,
                                  name > first + 1};
      std::uint32_t end = run_end;
      // An empty item stands on a byte at which no other item begins or ends.
      if (text.is_url(run)) {
        end = text.url_end(run, line_end_after(first));
        if (const std::uint32_t path = text.host_end(run); path < end) {
          in_item_.clear(path, end);
          empty_items_.set(end);
        }
      } else if (const std::uint32_t rest = text.directories_end(run); rest > run.begin) {
        in_item_.clear(run.begin, rest);
        empty_items_.set(name - 1);
      }
      first = slashes_.next(true, end);
    }
  }

  /// The position of the LF that ends the line.
  std::uint32_t line_end_after(std::uint32_t at) const {
    return position_of(*std::ranges::upper_bound(offsets_, at - margin + offsets_[0])) - 1;
  }

  void mark_comparisons() {
    const token_detail::Scanner text = scanner();
    for (std::uint32_t at = margin; (at = spaced_signs_.next(true, at)) < end_;) {
      const token_detail::Piece signs = text.scan_piece(at, token_detail::comparing);
      if (text.is_comparison(signs)) {
        for (; at < signs.end; ++at) in_item_.set(at);
      }
      at = signs.end;
    }
  }

  /// Writes the position of each set bit, and returns the end of the list. It writes a vector at
  /// a time, and so past that end, because a loop that stopped at the last bit would be
  /// mispredicted.
  static HWY_INLINE std::uint32_t* append(std::uint32_t* list, std::uint32_t base,
                                          std::uint64_t bits) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    const hn::FixedTag<std::uint32_t, 16> d;
    auto positions = hn::Add(hn::Iota(d, 0), hn::Set(d, base));
#pragma GCC unroll 4
    for (unsigned shift = 0; shift < Mask::word_bits; shift += 16) {
      const std::uint64_t rest = bits >> shift;
      const auto wanted = hn::LoadMaskBits(d, reinterpret_cast<const std::uint8_t*>(&rest));
      hn::StoreU(hn::Compress(positions, wanted), d, list);
      list += hn::CountTrue(d, wanted);
      positions = hn::Add(positions, hn::Set(d, 16));
    }
#else
    const hn::CappedTag<std::uint32_t, 8> d;
    auto start = hn::Set(d, base);
#pragma GCC unroll 8
    for (unsigned shift = 0; shift < Mask::word_bits; shift += 8) {
      const auto byte = static_cast<std::uint8_t>(bits >> shift);
      for (std::size_t i = 0; i < 8; i += hn::Lanes(d)) {
        hn::StoreU(hn::Add(start, hn::Load(d, &set_bits_of[byte][i])), d, list + i);
      }
      list += std::popcount(unsigned{byte});
      start = hn::Add(start, hn::Set(d, 8));
    }
#endif
    return list;
  }

  void list_items() {
    std::uint32_t* begin = begins_.data();
    std::uint32_t* end = ends_.data();
    std::uint64_t carry = 0;
    for (std::uint32_t i = 1, words = word_count(); i < words; ++i) {
      const std::uint64_t inside = in_item_.word(i);
      const std::uint64_t after_inside = inside << 1U | carry;
      carry = inside >> (Mask::word_bits - 1);
      begun_[i] = {static_cast<std::uint32_t>(begin - begins_.data()),
                   (inside & ~after_inside) | empty_items_.word(i)};
      begin = append(begin, i * Mask::word_bits, begun_[i].bits);
      end = append(end, i * Mask::word_bits, (after_inside & ~inside) | empty_items_.word(i));
    }
    count_ = static_cast<std::uint32_t>(begin - begins_.data());
    std::fill_n(begin, margin, end_);
    std::fill_n(end, margin, end_);
  }

  // The arrays are left uninitialised, since a block may be one short line.
  alignas(margin) std::array<char, capacity> text_;
  std::span<const std::uint32_t> offsets_;
  Mask in_item_;
  Mask in_run_;
  Mask slashes_;
  /// The comparing characters that follow a space.
  Mask spaced_signs_;
  Mask empty_items_;
  std::array<Begun, capacity / Mask::word_bits> begun_;
  /// The position after the block's last LF.
  std::uint32_t end_ = 0;
  std::uint32_t count_ = 0;
  Positions begins_;
  Positions ends_;
};

}  // namespace faultline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
