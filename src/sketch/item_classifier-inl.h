// The second stage of the SIMD tokeniser: the hash and the type of each item of a block of lines.
// Highway includes this once per instruction set.
//
// The scalar tokeniser loses most of its time to branches that no predictor can guess: where a word
// ends, and whether it is a number. Here each lane hashes and classifies one item, with no branch.
// That settles plain words, numbers and directories, and leaves the other items unsettled.

#if defined(FAULTLINE_ITEM_CLASSIFIER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FAULTLINE_ITEM_CLASSIFIER_INL_H
#undef FAULTLINE_ITEM_CLASSIFIER_INL_H
#else
#define FAULTLINE_ITEM_CLASSIFIER_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "sketch/piece_finder-inl.h"

HWY_BEFORE_NAMESPACE();
namespace faultline::HWY_NAMESPACE {

using Words = hn::CappedTag<std::uint32_t, 16>;
using Vector = hn::Vec<Words>;

HWY_INLINE Vector all(std::uint32_t value) { return hn::Set(Words(), value); }
HWY_INLINE Vector all(Token::Type type) { return all(static_cast<std::uint32_t>(type)); }

/// The type and the hash of an item that only the scalar rules can classify.
constexpr auto unsettled = static_cast<Token::Type>(0x7F);
constexpr std::uint32_t unsettled_hash = 0x7F7F7F7FU;

/// Writes each item's Token::hash and Token::Type, as they would be with no token before it. It
/// goes on past the last item, to the end of a vector.
class ItemClassifier {
 public:
  ItemClassifier(const PieceFinder& items, std::uint32_t* hashes, std::uint32_t* types)
      : items_(items), hashes_(hashes), types_(types) {}

  /// A hash is one long chain of multiplications, so each loop takes
  /// a few steps of it for many items, which lets the processor overlap their chains.
  HWY_NOINLINE void classify_all() {
    const Words d;
    const std::size_t lanes = hn::Lanes(d);
    const std::size_t count = (items_.count() / lanes + 1) * lanes;
    std::array<std::uint32_t, tile * head_words> heads;
    Columns columns;
    for (std::size_t first = 0; first < count; first += tile) {
      const std::size_t size = std::min(tile, count - first);
      // Copying the heads side by side is cheaper than gathering them.
#pragma GCC unroll 4
      for (std::size_t i = 0; i < size; ++i) {
        std::memcpy(&heads[i * head_words], items_.text() + items_.begins()[first + i], head_bytes);
      }
      for (std::size_t i = 0; i < size; i += lanes) {
        const Vector type = read_heads(&heads[i * head_words], sizes_at(first + i), columns, i);
        hn::StoreU(type, d, &types_[first + i]);
        hn::StoreU(all(word_hash_seed), d, &hashes_[first + i]);
      }
      for (const auto& column : columns) {
        for (std::size_t i = 0; i < size; i += lanes) {
          hash_word(hn::LoadU(d, &column[i]), &hashes_[first + i]);
        }
      }
      for (std::size_t i = first; i < first + size; i += lanes) {
        const Vector type = hn::LoadU(d, &types_[i]);
        const Vector hash =
            hn::Mul(hn::LoadU(d, &hashes_[i]), undoing(hn::Sub(all(head_bytes), sizes_at(i))));
        const Vector other =
            hn::IfThenElse(hn::Eq(type, all(unsettled)), all(unsettled_hash), type);
        hn::StoreU(hn::IfThenElse(hn::Eq(type, all(Type::word)), hash, other), d, &hashes_[i]);
      }
    }
  }

 private:
  using Type = Token::Type;

  /// How much of an item a lane reads.
  static constexpr std::uint32_t head_words = 4;
  static constexpr std::uint32_t head_bytes = 4 * head_words;
  /// How many items are classified together.
  static constexpr std::size_t tile = 256;
  /// Column w has word w of each item's head, in lower case, with 0 for the bytes past its end.
  using Columns = std::array<std::array<std::uint32_t, tile>, head_words>;

  /// The sizes of the items from `item` on. One that is longer than its head counts as a byte
  /// longer.
  HWY_INLINE Vector sizes_at(std::size_t item) const {
    const Words d;
    return hn::Min(
        hn::Sub(hn::LoadU(d, &items_.ends()[item]), hn::LoadU(d, &items_.begins()[item])),
        all(head_bytes + 1));
  }

  /// word_hash_step for four bytes. A byte that is 0 only multiplies the hash by the prime.
  static HWY_INLINE void hash_word(Vector word, std::uint32_t* hashes) {
    const Vector prime = all(word_hash_prime);
    Vector hash = hn::LoadU(Words(), hashes);
    hash = hn::Mul(hn::Xor(hash, hn::And(word, all(0xFFU))), prime);
    hash = hn::Mul(hn::Xor(hash, hn::And(hn::ShiftRight<8>(word), all(0xFFU))), prime);
    hash = hn::Mul(hn::Xor(hash, hn::And(hn::ShiftRight<16>(word), all(0xFFU))), prime);
    hn::StoreU(hn::Mul(hn::Xor(hash, hn::ShiftRight<24>(word)), prime), Words(), hashes);
  }

  /// The factor that undoes `steps` multiplications by the prime, for fewer than 16 steps.
  static HWY_INLINE Vector undoing(Vector steps) {
    constexpr std::uint32_t by1 = 0x359C449BU;
    static_assert(by1 * word_hash_prime == 1);
    constexpr std::uint32_t by2 = by1 * by1;
    constexpr std::uint32_t by4 = by2 * by2;
    const auto factor = [&](std::uint32_t bit, std::uint32_t inverse) HWY_ATTR {
      return hn::IfThenElse(hn::TestBit(steps, all(bit)), all(inverse), all(1U));
    };
    return hn::Mul(hn::Mul(factor(1, by1), factor(2, by2)),
                   hn::Mul(factor(4, by4), factor(8, by4 * by4)));
  }

  /// Returns the types of a vector of items, and writes their heads to the columns from `row` on.
  static HWY_INLINE Vector read_heads(const std::uint32_t* heads, Vector size, Columns& columns,
                                      std::size_t row) {
    const Words d;
    const hn::Repartition<std::int8_t, Words> as_bytes;
    Vector word0;
    Vector word1;
    Vector word2;
    Vector word3;
    hn::LoadInterleaved4(d, heads, word0, word1, word2, word3);
    const auto sizes = hn::BitCast(as_bytes, hn::Mul(size, all(0x01010101U)));
    // Returns all ones in each byte that is a digit of the item.
    const auto write_column = [&](std::uint32_t column, Vector word) HWY_ATTR {
      const auto offsets = hn::BitCast(as_bytes, all(0x03020100U + column * 0x04040404U));
      const auto bytes = hn::IfThenElseZero(hn::Lt(offsets, sizes),
                                            hn::BitCast(as_bytes, hn::Or(word, all(0x20202020U))));
      hn::StoreU(hn::BitCast(d, bytes), d, &columns[column][row]);
      // This sum is among the ten least signed bytes just for a digit.
      const auto shifted = hn::Add(bytes, hn::Set(as_bytes, 0x80 - '0'));
      return hn::BitCast(
          d, hn::VecFromMask(as_bytes, hn::Lt(shifted, hn::Set(as_bytes, INT8_MIN + 10))));
    };
    const Vector first_digits = write_column(0, word0);
    const Vector digits = hn::Or(hn::Or(first_digits, write_column(1, word1)),
                                 hn::Or(write_column(2, word2), write_column(3, word3)));

    const auto is_long = hn::Eq(size, all(head_bytes + 1));
    const auto is_comparison = hn::Lt(hn::And(word0, all(0xFFU)), all('A'));
    const auto starts_with_tmp =
        hn::Eq(hn::And(word0, all(0xFFFFFFU)), all('t' | 'm' << 8U | 'p' << 16U));
    const auto is_odd = hn::Or(hn::Or(is_long, is_comparison),
                               hn::Or(starts_with_tmp, hn::Not(hn::Eq(digits, hn::Zero(d)))));
    const auto may_be_uuid =
        hn::And(hn::Eq(size, all(8U)), hn::Eq(hn::And(word3, all(0xFF00U)), all('-' << 8U)));

    Vector type = hn::IfThenElse(is_odd, all(unsettled), all(Type::word));
    type = hn::IfThenElse(hn::TestBit(first_digits, all(1U)), all(Type::value), type);
    type = hn::IfThenElse(may_be_uuid, all(unsettled), type);
    return hn::IfThenElse(hn::Eq(size, hn::Zero(d)), all(Type::directory), type);
  }

  const PieceFinder& items_;
  std::uint32_t* hashes_;
  std::uint32_t* types_;
};

}  // namespace faultline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
