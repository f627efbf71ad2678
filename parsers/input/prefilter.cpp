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
/// The bits of a trigram that are hashed. The first or the last trigram of a short literal may
/// reach one byte outside it, and then needs an entry for each value that those bits can have.
constexpr std::uint32_t hashed_bits = 0x1FFF1F;
constexpr unsigned trigram_hash_bits = 14;
constexpr unsigned key_hash_bits = 16;
constexpr unsigned bucket_bits = 13;
constexpr std::uint32_t no_sample = ~0U;
constexpr std::uint32_t case_bit = 0x20;
/// How many bytes the scan takes in one step, and how many it reads to do so.
constexpr std::size_t step_bytes = 16;
constexpr std::size_t read_bytes = step_bytes + 2;
constexpr std::size_t steps_per_batch = 256;

/// The form that all the samples of a group have.
struct Group {
  std::size_t bytes;
  /// How many bytes of its last trigram belong to a sample.
  std::size_t last_bytes;

  constexpr std::size_t trigrams() const { return (bytes + trigram_bytes - last_bytes) / 2; }
  constexpr std::size_t key_bytes() const { return std::min(bytes, sizeof(std::uint64_t)); }
};

/// A sample is in the last group that its literal is long enough for, except that the longest
/// samples are shared between the last two.
constexpr std::array<Group, 8> sample_groups{
    {{3, 3}, {3, 2}, {4, 3}, {5, 2}, {6, 3}, {9, 3}, {11, 3}, {11, 3}}};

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

std::size_t hash_trigram(std::uint32_t bytes) {
  return ((bytes & hashed_bits) * 0x9E3779B1U) >> (32 - trigram_hash_bits);
}

/// Ignores letter case.
std::size_t hash_key(std::uint64_t bytes, std::size_t group) {
  return (((bytes | 0x2020202020202020U) + group) * 0x9E3779B97F4A7C15U) >> (64 - key_hash_bits);
}

std::size_t bucket_of(std::uint64_t bytes, std::size_t group) {
  return hash_key(bytes, group) >> (key_hash_bits - bucket_bits);
}

constexpr std::uint64_t mismatch_bit(std::size_t group, std::size_t places_before_last) {
  return std::uint64_t{1} << (8 * places_before_last + group);
}

/// The entry of a trigram that no sample has.
constexpr std::uint64_t all_mismatches = [] {
  std::uint64_t bits = 0;
  for (std::size_t group = 0; group < sample_groups.size(); ++group) {
    for (std::size_t i = 0; i < sample_groups[group].trigrams(); ++i) {
      bits |= mismatch_bit(group, i);
    }
  }
  return bits;
}();

/// A guess at how seldom logs hold the byte at `offset`. Lower-case words and ruled lines are what
/// they are full of.
int rarity(std::string_view text, std::size_t offset) {
  static constexpr auto of_byte = [] {
    constexpr std::string_view commonest_first = "etsoinra /.-_lcdpumhgfb=";
    std::array<int, 256> table{};
    table.fill(12);
    for (std::size_t rank = 0; rank < commonest_first.size(); ++rank) {
      table[commonest_first[rank]] = 2 + static_cast<int>(rank) / 4;
    }
    return table;
  }();
  if (offset > 0 && text[offset] == text[offset - 1]) return 0;
  return of_byte[static_cast<unsigned char>(text[offset])];
}

/// Where the sample with the rarest key ends in `text`, of those that have the group's form and
/// whose trigrams start at offsets with this parity. 0 if `text` is too short for one.
std::size_t end_of_rarest_sample(std::string_view text, Group group, std::size_t parity) {
  if (text.size() < group.bytes) return 0;
  std::size_t best = 0;
  int highest = -1;
  int of_key = 0;
  for (std::size_t end = 1; end <= text.size(); ++end) {
    of_key += rarity(text, end - 1);
    if (end > group.key_bytes()) of_key -= rarity(text, end - 1 - group.key_bytes());
    if (end >= group.bytes && (end - group.last_bytes) % 2 == parity && of_key > highest) {
      best = end;
      highest = of_key;
    }
  }
  return best;
}

/// The mismatches of four trigrams, each shifted up by its place. Reading an entry a few bytes
/// early shifts it at no cost, since the entry before it ends in zeros.
std::uint64_t mismatches_of_four(const std::uint64_t* table, const char* bytes) {
  const auto shifted = [&](std::size_t i) {
    const std::uint64_t* entry = table + hash_trigram(load_word<std::uint32_t>(bytes + 2 * i));
    return load_word<std::uint64_t>(reinterpret_cast<const char*>(entry) - i);
  };
  return shifted(0) | shifted(1) | shifted(2) | shifted(3);
}

/// The candidates among the next `step_bytes`, in the form that a Step has. `carry` holds what
/// earlier trigrams say of them.
std::uint64_t take_step(const std::uint64_t* table, const char* bytes, std::uint64_t& carry) {
  const std::uint64_t first = mismatches_of_four(table, bytes);
  const std::uint64_t second = mismatches_of_four(table, bytes + step_bytes / 2);
  return ~(std::exchange(carry, second >> 32U) | first | second << 32U);
}

}  // namespace

Prefilter::Prefilter(std::vector<Literal> literals)
    : literals_(std::move(literals)),
      mismatches_(1 + (1U << trigram_hash_bits), all_mismatches),
      has_key_(1U << key_hash_bits),
      buckets_(1U << bucket_bits, no_sample) {
  samples_.reserve(2 * literals_.size());
  for (std::uint32_t literal = 0; literal < literals_.size(); ++literal) {
    add_sample(literal, 0);
    add_sample(literal, 1);
  }
}

void Prefilter::add_sample(std::uint32_t literal, std::size_t parity) {
  const auto& [text, any_case] = literals_[literal];
  std::size_t group = sample_groups.size() - 1;
  std::size_t end = 0;
  while (end == 0) end = end_of_rarest_sample(text, sample_groups.at(--group), parity);
  // Samples with like ends share a group, which then allows fewer trigrams.
  if (group == sample_groups.size() - 2) group += text[end - 2] & 1;

  Sample sample{.literal = literal,
                .end = static_cast<std::uint32_t>(end),
                .group = static_cast<std::uint32_t>(group)};
  const std::size_t size = sample_groups.at(group).key_bytes();
  for (std::size_t i = 0; any_case && i < size; ++i) {
    if (is_letter(text[end - size + i])) sample.ignored_bits |= std::uint64_t{case_bit} << (8 * i);
  }
  sample.key = bytes_before(text, end, size) | sample.ignored_bits;
  const auto index = static_cast<std::uint32_t>(samples_.size());
  has_key_[hash_key(sample.key, group)] = true;
  sample.next = std::exchange(buckets_[bucket_of(sample.key, group)], index);
  samples_.push_back(sample);
  allow_trigrams(sample);
}

void Prefilter::allow_trigrams(const Sample& sample) {
  const auto& [text, any_case] = literals_[sample.literal];
  const Group group = sample_groups.at(sample.group);
  for (std::size_t place = 0; place < group.trigrams(); ++place) {
    std::uint32_t trigram = 0;
    std::uint32_t unknown = 0;
    for (std::size_t i = 0; i < trigram_bytes; ++i) {
      // This wraps round for the byte before the literal.
      const std::size_t at = sample.end - group.last_bytes - 2 * place + i;
      if (at >= text.size()) {
        unknown |= 0xFFU << (8 * i);
        continue;
      }
      trigram |= std::uint32_t{static_cast<unsigned char>(text[at])} << (8 * i);
      if (any_case && is_letter(text[at])) unknown |= case_bit << (8 * i);
    }
    unknown &= hashed_bits;
    // Each subset of the unknown bits gives one trigram that a text may have here.
    for (std::uint32_t flipped = unknown;; flipped = (flipped - 1) & unknown) {
      mismatches_[1 + hash_trigram(trigram ^ flipped)] &= ~mismatch_bit(sample.group, place);
      if (flipped == 0) break;
    }
  }
}

// Where candidates are, and which are false, is too irregular to predict. So each stage keeps or
// drops an element without a branch: it always writes it, and counts it only if it is wanted.
[[gnu::flatten]] void Prefilter::scan(std::string_view text, std::vector<Hit>& hits) const {
  hits.clear();
  const std::uint64_t* const table = &mismatches_[1];
  std::array<Step, steps_per_batch + 1> steps;  // NOLINT(*-member-init): written before it is read
  std::uint64_t carry = 0;
  std::size_t offset = 0;
  for (bool is_last = false; !is_last;) {
    std::size_t count = 0;
    const auto take = [&](const char* bytes) {
      steps[count] = {take_step(table, bytes, carry), offset};
      count += steps[count].candidates != 0 ? 1 : 0;
      offset += step_bytes;
    };
    const std::size_t end = std::min(text.size(), offset + steps_per_batch * step_bytes + 2);
    while (offset + read_bytes <= end) take(&text[offset]);
    is_last = end == text.size();
    if (is_last) {
      // Fewer than `read_bytes` are left, so one step reaches every trigram that has two of them.
      std::array<char, read_bytes> rest{};
      std::ranges::copy(text.substr(offset), rest.begin());
      take(rest.data());
    }
    look_up(text, {steps.data(), count}, hits);
  }
}

/// Confirms the candidates whose keys may be those of samples. Clears the bits of `steps`.
[[gnu::noinline]] void Prefilter::look_up(std::string_view text, std::span<Step> steps,
                                          std::vector<Hit>& hits) const {
  std::array<Candidate, steps_per_batch> kept;  // NOLINT(*-member-init): written before it is read
  for (std::size_t next = 0; next < steps.size();) {
    std::size_t count = 0;
    while (next < steps.size() && count < kept.size()) {
      auto& [candidates, offset] = steps[next];
      const auto bit = static_cast<std::uint32_t>(std::countr_zero(candidates));
      candidates &= candidates - 1;
      next += candidates == 0 ? 1 : 0;
      const std::uint32_t group = bit % 8;
      const std::size_t end = offset + std::size_t{2} * (bit / 8) + sample_groups[group].last_bytes;
      if (end < sample_groups[group].bytes || end > text.size()) continue;
      const std::uint64_t key = bytes_before(text, end, sample_groups[group].key_bytes());
      kept[count] = {key, static_cast<std::uint32_t>(end), group};
      count += has_key_[hash_key(key, group)] ? 1 : 0;
    }
    for (const Candidate& candidate : std::span(kept).first(count)) confirm(text, candidate, hits);
  }
}

inline void Prefilter::confirm(std::string_view text, const Candidate& candidate,
                               std::vector<Hit>& hits) const {
  const auto [key, end, group] = candidate;
  for (std::uint32_t i = buckets_[bucket_of(key, group)]; i != no_sample; i = samples_[i].next) {
    const Sample& sample = samples_[i];
    if ((key | sample.ignored_bits) != sample.key) continue;
    if (sample.group != group || sample.end > end) continue;
    const auto& [literal, any_case] = literals_[sample.literal];
    const std::string_view found = text.substr(end - sample.end, literal.size());
    if (lower_case(found.back()) != lower_case(literal.back())) continue;
    if (literal.size() == sample_groups[group].key_bytes() || found == literal ||
        (any_case && std::ranges::equal(found, literal, {}, lower_case, lower_case))) {
      hits.push_back(
          {static_cast<std::uint32_t>(end - sample_groups[group].last_bytes), sample.literal});
    }
  }
}

}  // namespace faultline
