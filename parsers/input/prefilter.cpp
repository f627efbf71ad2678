#include "parsers/input/prefilter.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "base/text.h"

namespace faultline {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::size_t trigram_bytes = 3;
constexpr std::size_t max_sample_bytes = 7;
/// A literal that is shorter than a full sample is in the group for its length. The others are
/// spread over the remaining groups.
constexpr std::array<std::size_t, 8> sample_bytes_of_group{3, 4, 5, 6, 7, 7, 7, 7};
constexpr unsigned trigram_hash_bits = 13;
constexpr unsigned sample_hash_bits = 12;
constexpr std::uint32_t no_literal = ~0U;
constexpr std::uint64_t case_bit = 0x20;

template <typename Word>
Word load_word(const char* bytes, std::size_t size = sizeof(Word)) {
  Word word = 0;
  std::memcpy(&word, bytes, size);
  return word;
}

/// The `size` bytes of `text` before `end`. There are at most eight.
std::uint64_t bytes_before(std::string_view text, std::size_t end, std::size_t size) {
  if (end < 8) return load_word<std::uint64_t>(&text[end - size], size);
  return load_word<std::uint64_t>(&text[end - 8]) >> (8 * (8 - size));
}

/// Hashes the low three bytes. The multiplier's zero byte shifts the fourth out.
std::size_t hash_trigram(std::uint32_t bytes) {
  return (bytes * 0x9E377900U) >> (32 - trigram_hash_bits);
}

/// Ignores letter case.
std::size_t hash_sample(std::uint64_t bytes) {
  return ((bytes | 0x2020202020202020U) * 0x9E3779B97F4A7C15U) >> (64 - sample_hash_bits);
}

constexpr std::uint64_t mismatch_bit(std::size_t group, std::size_t bytes_before_last) {
  return std::uint64_t{1} << (8 * bytes_before_last + group);
}

/// The entry of a trigram that no sample has.
constexpr std::uint64_t all_mismatches = [] {
  std::uint64_t bits = 0;
  for (std::size_t group = 0; group < sample_bytes_of_group.size(); ++group) {
    for (std::size_t i = 0; i + trigram_bytes <= sample_bytes_of_group[group]; ++i) {
      bits |= mismatch_bit(group, i);
    }
  }
  return bits;
}();

/// A guess at how seldom logs hold these bytes. Lower-case words are what they are full of.
int rarity(std::string_view bytes) {
  static constexpr auto of_byte = [] {
    constexpr std::string_view commonest_first = "etsoinra /.-_lcdpumhgfb=";
    std::array<int, 256> table{};
    table.fill(12);
    for (std::size_t rank = 0; rank < commonest_first.size(); ++rank) {
      table[commonest_first[rank]] = 2 + static_cast<int>(rank) / 4;
    }
    return table;
  }();
  int sum = 0;
  for (const char c : bytes) sum += of_byte[static_cast<unsigned char>(c)];
  // Equal bytes would hit at every offset of a line such as "=======".
  return bytes.find_first_not_of(bytes.front()) == npos ? 0 : sum;
}

/// The offset of the rarest `size` bytes of `text`.
std::size_t rarest_part(std::string_view text, std::size_t size) {
  std::size_t best = 0;
  int highest = 0;
  for (std::size_t start = 0; start + size <= text.size(); ++start) {
    if (const int own = rarity(text.substr(start, size)); own > highest) {
      best = start;
      highest = own;
    }
  }
  return best;
}

/// The mismatches of the trigrams at four offsets, each shifted up by its offset. Reading an entry
/// a few bytes early shifts it at no cost, since the entry before it ends in zeros.
std::uint64_t mismatches_of_four(const std::uint64_t* table, const char* bytes) {
  const auto shifted = [&](std::size_t i) {
    const std::uint64_t* entry = table + hash_trigram(load_word<std::uint32_t>(bytes + i));
    return load_word<std::uint64_t>(reinterpret_cast<const char*>(entry) - i);
  };
  return shifted(0) | shifted(1) | shifted(2) | shifted(3);
}

}  // namespace

Prefilter::Prefilter(std::vector<Literal> literals)
    : literals_(std::move(literals)),
      mismatches_(1 + (1U << trigram_hash_bits), all_mismatches),
      buckets_(1U << sample_hash_bits, no_literal) {
  samples_.reserve(literals_.size());
  for (const Literal& literal : literals_) add_sample(literal);
}

void Prefilter::add_sample(const Literal& literal) {
  const std::string_view text = literal.text;
  const std::size_t size = std::min(text.size(), max_sample_bytes);
  const std::size_t start = rarest_part(text, size);
  Sample sample{.end = static_cast<std::uint32_t>(start + size),
                .group = static_cast<std::uint32_t>(size - trigram_bytes)};
  // Samples with like middles share a group, which then allows fewer trigrams.
  if (size == max_sample_bytes) sample.group += text[start + size / 2] & 3;
  for (std::size_t i = 0; literal.any_case && i < size; ++i) {
    if (is_letter(text[start + i])) sample.ignored_bits |= case_bit << (8 * i);
  }
  sample.bytes = bytes_before(text, sample.end, size) | sample.ignored_bits;
  const auto index = static_cast<std::uint32_t>(samples_.size());
  sample.next = std::exchange(buckets_[hash_sample(sample.bytes)], index);
  samples_.push_back(sample);
  allow_trigrams(sample);
}

void Prefilter::allow_trigrams(const Sample& sample) {
  const std::size_t last = sample_bytes_of_group[sample.group] - trigram_bytes;
  for (std::size_t start = 0; start <= last; ++start) {
    const auto trigram = static_cast<std::uint32_t>(sample.bytes >> (8 * start));
    const auto ignored = static_cast<std::uint32_t>(sample.ignored_bits >> (8 * start)) & 0xFFFFFFU;
    // Each subset of the ignored bits gives one mix of upper and lower case.
    for (std::uint32_t flipped = ignored;; flipped = (flipped - 1) & ignored) {
      mismatches_[1 + hash_trigram(trigram ^ flipped)] &= ~mismatch_bit(sample.group, last - start);
      if (flipped == 0) break;
    }
  }
}

[[gnu::flatten]] void Prefilter::scan(std::string_view text, std::vector<Hit>& hits) const {
  constexpr std::size_t stride = 8;
  hits.clear();
  const std::uint64_t* const table = &mismatches_[1];
  std::uint64_t carry = 0;  // what earlier trigrams say of the next offsets
  std::size_t offset = 0;
  for (; offset + stride + trigram_bytes <= text.size(); offset += stride) {
    const std::uint64_t first = mismatches_of_four(table, &text[offset]);
    const std::uint64_t second = mismatches_of_four(table, &text[offset + 4]);
    const std::uint64_t candidates = ~(carry | first | second << 32U);
    carry = second >> 32U;
    if (candidates != 0) [[unlikely]] {
      confirm(text, offset, candidates, hits);
    }
  }
  for (; offset + trigram_bytes <= text.size(); ++offset, carry >>= 8U) {
    carry |= table[hash_trigram(load_word<std::uint32_t>(&text[offset], trigram_bytes))];
    if (const std::uint64_t candidates = ~carry & 0xFFU) confirm(text, offset, candidates, hits);
  }
}

[[gnu::noinline]] void Prefilter::confirm(std::string_view text, std::size_t offset,
                                          std::uint64_t candidates, std::vector<Hit>& hits) const {
  for (; candidates != 0; candidates &= candidates - 1) {
    const auto bit = static_cast<std::uint32_t>(std::countr_zero(candidates));
    const std::uint32_t group = bit % 8;
    const std::size_t size = sample_bytes_of_group[group];
    const std::size_t end = offset + bit / 8 + trigram_bytes;
    if (end < size) continue;
    const std::uint64_t bytes = bytes_before(text, end, size);
    for (std::uint32_t i = buckets_[hash_sample(bytes)]; i != no_literal; i = samples_[i].next) {
      const Sample& sample = samples_[i];
      if ((bytes | sample.ignored_bits) != sample.bytes) continue;
      if (sample.group != group || sample.end > end) continue;
      const auto& [literal, any_case] = literals_[i];
      const std::string_view found = text.substr(end - sample.end, literal.size());
      if (lower_case(found.back()) != lower_case(literal.back())) continue;
      if (literal.size() == size || found == literal ||
          (any_case && std::ranges::equal(found, literal, {}, lower_case, lower_case))) {
        hits.push_back({static_cast<std::uint32_t>(end - 1), i});
      }
    }
  }
}

}  // namespace faultline
