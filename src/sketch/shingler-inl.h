// The last stage of the SIMD tokeniser: from the items of a block of lines to their shingles.
// Highway includes this once per instruction set.
//
// Most items are tokens as they stand. The few that vectors left unsettled, and those that depend
// on the token before, go through the scalar tokeniser's own rules.

#if defined(FAULTLINE_SHINGLER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FAULTLINE_SHINGLER_INL_H
#undef FAULTLINE_SHINGLER_INL_H
#else
#define FAULTLINE_SHINGLER_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <bit>
#include <bitset>
#include <span>
#include <utility>

#include "sketch/item_classifier-inl.h"
#include "sketch/line_batch.h"
#include "sketch/piece_finder-inl.h"

HWY_BEFORE_NAMESPACE();
namespace faultline::HWY_NAMESPACE {

/// A filter that passes the hashes of unsettled items and of the words that the scalar rules know,
/// and about one in a hundred of the others. Each of those hashes has one of eight bits, and a
/// table for each nibble says which bits allow which of its values.
class KeywordFilter {
 public:
  template <std::uint32_t... a, std::uint32_t... b, std::uint32_t... c>
  constexpr KeywordFilter(token_detail::Words<a...> /*set*/, token_detail::Words<b...> /*set*/,
                          token_detail::Words<c...> /*set*/) {
    unsigned index = 0;
    for (const std::uint32_t hash : {unsettled_hash, a..., b..., c...}) {
      for (unsigned nibble = 0; nibble < nibbles; ++nibble) {
        tables_[nibble][(hash >> (4 * nibble)) % 16] |= static_cast<std::uint8_t>(1U << index % 8);
      }
      ++index;
    }
  }

  /// A bit for each lane that passes.
  HWY_INLINE std::uint64_t passing(Vector hashes) const {
    const Words d;
    const hn::Repartition<std::uint8_t, Words> as_bytes;
    Vector allowed = all(0xFFU);
#pragma GCC unroll 8
    for (const auto& table : tables_) {
      const auto values = hn::BitCast(as_bytes, hn::And(hashes, all(15U)));
      const auto bits = hn::TableLookupBytes(hn::LoadDup128(as_bytes, table.data()), values);
      allowed = hn::And(allowed, hn::BitCast(d, bits));
      hashes = hn::ShiftRight<4>(hashes);
    }
    std::uint64_t lanes = 0;
    hn::StoreMaskBits(d, hn::Not(hn::Eq(allowed, hn::Zero(d))),
                      reinterpret_cast<std::uint8_t*>(&lanes));
    return lanes;
  }

 private:
  static constexpr unsigned nibbles = 5;

  alignas(16) std::array<std::array<std::uint8_t, 16>, nibbles> tables_{};
};

/// Gives the same tokens and shingles as `shingle` in sketch/minhash.h, for many lines at a time.
class Shingler {
 public:
  struct Line {
    /// The index of its first token and shingle.
    std::uint32_t first;
    std::uint32_t count;
  };

  /// Shingles one or more lines of the batch, from `first` on, and returns them.
  std::span<const Line> read(const LineBatch& batch, std::size_t first) {
    auto offsets = std::span(batch.offsets()).subspan(first);
    offsets = offsets.first(std::min(offsets.size(), max_lines + 1));
    offsets = {offsets.begin(),
               std::ranges::upper_bound(offsets, offsets[0] + PieceFinder::max_block_bytes)};
    const std::span lines(lines_.data(), offsets.size() - 1);

    std::uint32_t end = 0;
    if (items_.read(batch.bytes(), offsets)) {
      needs_scalar_.reset();
      end = tokenise_items(offsets);
    } else {
      needs_scalar_.set();
    }
    for (std::size_t i = 0, count = needs_scalar_.any() ? lines.size() : 0; i < count; ++i) {
      if (!needs_scalar_[i]) continue;
      const std::string_view text = batch[first + i];
      lines[i] = {end, hash_tokens(text.data(), static_cast<std::uint32_t>(text.size()),
                                   host_traits, &tokens_[end])};
      end += lines[i].count;
    }
    tokens_[end] = 0;  // the first token of an empty line at the end
    make_shingles(end);
    for (const Line& line : lines) shingles_[line.first] = shingle_of(0, tokens_[line.first]);
    return lines;
  }

  /// Each token's hash.
  std::span<const std::uint32_t> tokens_of(const Line& line) const {
    return {&tokens_[line.first], line.count};
  }
  std::span<const std::uint32_t> shingles_of(const Line& line) const {
    return {&shingles_[line.first], line.count};
  }

 private:
  using Type = Token::Type;

  static constexpr std::size_t max_lines = 256;
  /// Added to the type of a line's first item.
  static constexpr std::uint32_t starts_line = 0x80;
  static constexpr KeywordFilter may_need_rules{token_detail::Units{}, token_detail::CodeWords{},
                                                token_detail::StatusWords{}};

  /// The types by item. The one before the first may be read too.
  std::uint32_t* types() { return &types_[1]; }
  Type type_of(std::size_t item) { return static_cast<Type>(types()[item] & ~starts_line); }

  /// Fills `tokens_` and `lines_`, and returns the number of tokens.
  std::uint32_t tokenise_items(std::span<const std::uint32_t> offsets) {
    types_[0] = 0;
    ItemClassifier(items_, hashes_.data(), types()).classify_all();
    const std::span first_items(first_items_.data(), offsets.size());
    for (std::size_t i = 0; i < offsets.size(); ++i) {
      first_items[i] = items_.count_before(items_.position_of(offsets[i]));
      types()[first_items[i]] |= starts_line;
    }
    settle_items(first_items);
    drop_masked_neighbours();

    std::uint32_t first = 0;
    for (std::size_t i = 0; i + 1 < offsets.size(); ++i) {
      const std::uint32_t end = tokens_before_[first_items[i + 1]];
      lines_[i] = {first, std::min(end - first, max_shingles)};
      first = end;
    }
    return first;
  }

  /// Applies the scalar rules to each item that needs them, and to those after a word such as
  /// "errno".
  HWY_NOINLINE void settle_items(std::span<const std::uint32_t> first_items) {
    constexpr std::uint32_t items_at_once = 64;
    const Words d;
    std::uint32_t settled_to = 0;
    for (std::uint32_t first = 0, count = items_.count(); first < count; first += items_at_once) {
      const std::uint32_t size = std::min(items_at_once, count - first);
      std::uint64_t listed = 0;
      for (std::size_t i = 0; i < size; i += hn::Lanes(d)) {
        listed |= may_need_rules.passing(hn::LoadU(d, &hashes_[first + i])) << i;
      }
      for (listed &= UINT64_MAX >> (items_at_once - size); listed != 0; listed &= listed - 1) {
        const std::uint32_t item = first + std::countr_zero(listed);
        if (item >= settled_to) settled_to = settle_from(item, first_items);
      }
    }
  }

  /// Settles an item and those that it may turn into a code, and returns the next.
  HWY_INLINE std::uint32_t settle_from(std::uint32_t item,
                                       std::span<const std::uint32_t> first_items) {
    using namespace token_detail;
    Context context;
    if ((types()[item] & starts_line) == 0) context.last_type = type_of(item - 1);
    do {
      if (!settle(item, context)) {
        needs_scalar_.set(std::ranges::upper_bound(first_items, item) - first_items.begin() - 1);
      }
      ++item;
    } while ((CodeWords::has(context.last_word) || StatusWords::has(context.last_word)) &&
             (types()[item] & starts_line) == 0);
    return item;
  }

  /// The same as Scanner::scan_piece. Since the end is known, the processor can leave the loop
  /// without waiting for the bytes, and so hashes several items at once.
  HWY_INLINE token_detail::Piece piece_at(std::size_t item) const {
    token_detail::Piece piece{items_.begins()[item], items_.ends()[item], word_hash_seed, 0};
    for (const char c : std::string_view(items_.text() + piece.begin, piece.end - piece.begin)) {
      piece.hash = word_hash_step(piece.hash, c);
      piece.traits |= host_traits.of[static_cast<unsigned char>(c)];
    }
    return piece;
  }

  /// Returns false if the item depends on its whole run, as a UUID and a code with a sign do.
  HWY_INLINE bool settle(std::size_t item, token_detail::Context& context) {
    using namespace token_detail;
    const Scanner text = items_.scanner();
    const std::uint32_t begin = items_.begins()[item];
    const std::uint32_t end = items_.ends()[item];
    Type type = type_of(item);
    bool is_exact = true;
    if (type == unsettled && text.trait(begin) == comparing) {
      type = Type::comparison;
      hashes_[item] = text.scan_piece(begin, comparing).hash;
    } else if (type != Type::directory) {
      const Piece piece =
          type == Type::word ? Piece{begin, end, hashes_[item], letter} : piece_at(item);
      type = context.classify(text, piece, /*stands_alone=*/true);
      hashes_[item] = type == Type::value ? static_cast<std::uint32_t>(type) : piece.hash;
      is_exact = !text.starts_uuid(piece, text.size()) &&
                 (type != Type::code || ((text.trait(begin - 1) | text.trait(end)) & in_run) == 0);
    }
    types()[item] = (types()[item] & starts_line) | static_cast<std::uint32_t>(type);
    context.last_type = type;
    return is_exact;
  }

  /// Fills `tokens_` with the items' hashes, less each masked one that follows another of its type.
  void drop_masked_neighbours() {
    const Words d;
    const std::size_t items = items_.count();
    for (std::size_t item = 0; item < items; item += hn::Lanes(d)) {
      const Vector type = hn::LoadU(d, &types()[item]);
      const Vector previous = hn::AndNot(all(starts_line), hn::LoadU(d, &types_[item]));
      const auto is_dropped = hn::AndNot(hn::Lt(type, all(Type::value)), hn::Eq(type, previous));
      hn::StoreU(hn::IfThenZeroElse(is_dropped, all(1U)), d, &tokens_before_[item]);
    }
    // Highway 1.0's CompressStore is several times slower than this under g++.
    std::uint32_t count = 0;
#pragma GCC unroll 4
    for (std::size_t item = 0; item < items; ++item) {
      tokens_[count] = hashes_[item];
      count += std::exchange(tokens_before_[item], count);
    }
    tokens_before_[items] = count;
  }

  /// Hashes each token with the one before it, as `shingle_of` does.
  void make_shingles(std::uint32_t end) {
    const Words d;
    for (std::size_t i = 1; i < end; i += hn::Lanes(d)) {
      Vector x = hn::Add(hn::Mul(hn::LoadU(d, &tokens_[i - 1]), all(band_mixer)),
                         hn::LoadU(d, &tokens_[i]));
      x = hn::Mul(hn::Xor(x, hn::ShiftRight<16>(x)), all(first_avalanche_mixer));
      x = hn::Mul(hn::Xor(x, hn::ShiftRight<13>(x)), all(second_avalanche_mixer));
      hn::StoreU(hn::Xor(x, hn::ShiftRight<16>(x)), d, &shingles_[i]);
    }
  }

  // No byte of a block gives more than one item. The arrays are left uninitialised.
  PieceFinder items_;
  PieceFinder::Positions hashes_;
  PieceFinder::Positions types_;
  /// By item, and one more for the end of the block.
  PieceFinder::Positions tokens_before_;
  /// By line, and one more for the end of the block.
  std::array<std::uint32_t, max_lines + 1> first_items_;
  std::array<Line, max_lines> lines_;
  std::bitset<max_lines> needs_scalar_;
  /// The hashes of the items' tokens, and then those of the lines that needed the scalar tokeniser.
  std::array<std::uint32_t, std::size_t{2} * PieceFinder::capacity> tokens_;
  std::array<std::uint32_t, std::size_t{2} * PieceFinder::capacity> shingles_;
};

}  // namespace faultline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
