#include "parsers/input/prefilter.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/text.h"

namespace faultline {
namespace {

constexpr std::size_t gram_bytes = 4;
constexpr std::size_t window_bytes = 7;
constexpr unsigned filter_bits = 18;
constexpr unsigned window_bits = 16;
constexpr unsigned bucket_bits = 14;

template <unsigned bits>
std::uint32_t hash_gram(std::uint32_t gram) {
  return (gram * 0x9E3779B1U) >> (32 - bits);
}

std::uint32_t gram_at(const char* bytes, std::size_t available = gram_bytes) {
  std::uint32_t gram = 0;
  std::memcpy(&gram, bytes, available);
  return gram;
}

/// Hashes the first `size` bytes, at most eight, ignoring case. Eight bytes must be readable.
std::uint32_t hash_window(const char* bytes, std::size_t size) {
  static_assert(std::endian::native == std::endian::little);
  std::uint64_t window = 0;
  std::memcpy(&window, bytes, sizeof window);
  window = (window | 0x2020202020202020U) << (8 * (sizeof window - size));
  return static_cast<std::uint32_t>((window * 0x9E3779B97F4A7C15U) >> (64 - window_bits));
}

constexpr std::size_t window_size_for(std::size_t literal_bytes) {
  if (literal_bytes >= window_bytes) return window_bytes;
  return literal_bytes > gram_bytes ? gram_bytes + 1 : Prefilter::min_literal_bytes;
}

/// A guess at how seldom logs hold these bytes. Lower-case words are what they are full of.
int rarity(std::string_view gram) {
  int sum = 0;
  for (const char c : gram) {
    const std::size_t rank = std::string_view("etsoinra /.-_lcdpumhgfb=").find(c);
    sum += rank == npos ? 12 : 2 + static_cast<int>(rank) / 4;
  }
  // Four equal bytes would hit at every offset of a line such as "=======".
  const bool is_run = gram.find_first_not_of(gram.front()) == npos;
  return is_run ? 0 : sum;
}

/// `gram` in every mix of upper and lower case.
std::vector<std::string> case_variants(std::string_view gram) {
  std::vector<std::string> variants{to_lower(gram)};
  for (std::size_t i = 0; i < gram.size(); ++i) {
    if (!is_letter(gram[i])) continue;
    for (std::string variant : std::vector(variants)) {
      variant[i] = static_cast<char>(variant[i] - 'a' + 'A');
      variants.push_back(std::move(variant));
    }
  }
  return variants;
}

}  // namespace

Prefilter::Prefilter(std::vector<Literal> literals)
    : literals_(std::move(literals)),
      is_filed_(1U << filter_bits),
      is_window_(1U << window_bits),
      buckets_(1U << bucket_bits) {
  for (std::uint32_t index = 0; index < literals_.size(); ++index) {
    const std::string_view text = literals_[index].text;
    std::uint32_t lead = 0;
    for (std::uint32_t at = 1; at + window_bytes <= text.size(); ++at) {
      if (rarity(text.substr(at, gram_bytes)) > rarity(text.substr(lead, gram_bytes))) lead = at;
    }
    const std::string padded = concat({text.substr(lead), "        "});
    is_window_[hash_window(padded.data(), window_size_for(text.size()))] = 1;
    const std::string gram(text.substr(lead, gram_bytes));
    for (const std::string& variant :
         literals_[index].any_case ? case_variants(gram) : std::vector{gram}) {
      file_under(variant, index, lead);
    }
  }
}

void Prefilter::file_under(std::string gram, std::uint32_t literal, std::uint32_t lead) {
  const int endings = gram.size() < gram_bytes ? 256 : 1;  // anything may follow a short literal
  gram.resize(gram_bytes);
  for (int i = 0; i < endings; ++i, ++gram.back()) {
    const std::uint32_t value = gram_at(gram.data());
    std::uint32_t& bucket = buckets_[hash_gram<bucket_bits>(value)];
    is_filed_[hash_gram<filter_bits>(value)] = 1;
    entries_.push_back({value, literal, lead, bucket});
    bucket = static_cast<std::uint32_t>(entries_.size() - 1);
  }
}

inline bool Prefilter::starts_window(const char* bytes) const {
  return (is_window_[hash_window(bytes, min_literal_bytes)] |
          is_window_[hash_window(bytes, gram_bytes + 1)] |
          is_window_[hash_window(bytes, window_bytes)]) != 0;
}

void Prefilter::scan(std::string_view text, std::vector<Hit>& hits) const {
  constexpr std::size_t stride = 32;
  constexpr std::size_t overread = 8;
  hits.clear();
  const std::uint8_t* const is_filed = is_filed_.data();
  std::size_t start = 0;
  for (; start + stride + overread <= text.size(); start += stride) {
    // Gathered without a branch, since no predictor can guess which offsets pass.
    const char* const bytes = &text[start];
    std::uint32_t suspects = 0;
#pragma GCC unroll 32
    for (std::size_t i = 1; i <= stride; ++i) {
      suspects = 2 * suspects + is_filed[hash_gram<filter_bits>(gram_at(bytes + stride - i))];
    }
    for (; suspects != 0; suspects &= suspects - 1) {
      const int i = std::countr_zero(suspects);
      if (starts_window(bytes + i)) confirm(text, start + i, gram_at(bytes + i), hits);
    }
  }
  for (std::size_t i = start; i + min_literal_bytes <= text.size(); ++i) {
    const std::uint32_t gram =
        i + gram_bytes <= text.size() ? gram_at(&text[i]) : gram_at(&text[i], min_literal_bytes);
    if (is_filed[hash_gram<filter_bits>(gram)] != 0) confirm(text, i, gram, hits);
  }
}

void Prefilter::confirm(std::string_view text, std::size_t offset, std::uint32_t gram,
                        std::vector<Hit>& hits) const {
  for (std::uint32_t at = buckets_[hash_gram<bucket_bits>(gram)]; at != 0; at = entries_[at].next) {
    const Entry& entry = entries_[at];
    if (entry.gram != gram || entry.lead > offset) continue;
    const auto& [literal, any_case] = literals_[entry.literal];
    const std::string_view found = text.substr(offset - entry.lead, literal.size());
    if (lower_case(found.back()) != lower_case(literal.back())) continue;
    if (any_case ? std::ranges::equal(found, literal, {}, lower_case, lower_case)
                 : found == literal) {
      hits.push_back({static_cast<std::uint32_t>(offset), entry.literal});
    }
  }
}

}  // namespace faultline
