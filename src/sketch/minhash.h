// The definition of a sketch, which the CPU and CUDA share: C++17, no allocation, no library.
//
// A line's shingles are its pairs of neighbouring tokens. Each of 128 permutations keeps its least
// shingle, and the least values of permutations b, b + 32, b + 64 and b + 96 make the key of band
// b, so that one SIMD or warp lane owns one band. Two lines whose shingles have Jaccard similarity
// s share a band with probability 1 - (1 - s^4)^32: 87% at 0.5, over 99.9% at 0.7.
#pragma once

#include <cstdint>

#include "normalise/tokens.h"

namespace faultline {

constexpr std::uint32_t band_count = 32;
constexpr std::uint32_t rows_per_band = 4;
constexpr std::uint32_t permutation_count = band_count * rows_per_band;
/// Only this much of a line is sketched.
constexpr std::uint32_t max_sketched_bytes = 512;
constexpr std::uint32_t max_shingles = 48;

/// A line's MinHash sketch. Similar lines are likely to have the same key in some band.
struct Sketch {
  /// A hash of the masked tokens in order. 0 for a line that has none.
  std::uint64_t shape;
  std::uint32_t bands[band_count];  // NOLINT(modernize-avoid-c-arrays): also device code
};

/// Permutation i of the 32-bit integers is x -> multiplier(i) * x + offset(i).
FAULTLINE_SHARED constexpr std::uint32_t multiplier(std::uint32_t i) {
  return avalanche(2 * i + 1) | 1U;
}
FAULTLINE_SHARED constexpr std::uint32_t offset(std::uint32_t i) { return avalanche(2 * i + 2); }

constexpr std::uint32_t band_mixer = 0x9E3779B1U;

/// Folds a band's next row into its key, which starts at 0.
FAULTLINE_SHARED constexpr std::uint32_t band_step(std::uint32_t key, std::uint32_t least) {
  return (key ^ least ^ (key >> 15U)) * band_mixer;
}

/// What tells a line from the others of a Chunk: its shape, and the number of its group.
FAULTLINE_SHARED constexpr std::uint64_t shape_in_group(std::uint64_t shape, std::uint32_t group) {
  return shape_step(shape, group);
}

/// Hashes a token with the one before it, which is 0 at the start of a line.
FAULTLINE_SHARED constexpr std::uint32_t shingle_of(std::uint32_t previous, std::uint32_t token) {
  return avalanche(previous * band_mixer + token);
}

/// Writes the hashes of the tokens that make a line's shingles, and returns how many there are.
FAULTLINE_SHARED inline std::uint32_t hash_tokens(const char* line, std::uint32_t size,
                                                  const TraitTable& traits, std::uint32_t* hashes) {
  std::uint32_t count = 0;
  for_each_token(line, size < max_sketched_bytes ? size : max_sketched_bytes, traits,
                 [&](const Token& token) {
                   hashes[count] = token.hash;
                   return ++count < max_shingles;
                 });
  return count;
}

/// How many shingles a line has, and its Sketch::shape.
struct Shingled {
  std::uint32_t count;
  std::uint64_t shape;
};

/// Writes a line's shingles, at most max_shingles, `stride` apart.
FAULTLINE_SHARED inline Shingled shingle(const char* line, std::uint32_t size,
                                         const TraitTable& traits, std::uint32_t* shingles,
                                         std::uint32_t stride = 1) {
  Shingled result{0, 0};
  std::uint32_t previous = 0;
  for_each_token(line, size < max_sketched_bytes ? size : max_sketched_bytes, traits,
                 [&](const Token& token) {
                   *shingles = shingle_of(previous, token.hash);
                   shingles += stride;
                   previous = token.hash;
                   result.shape = shape_step(result.shape, token.hash);
                   return ++result.count < max_shingles;
                 });
  return result;
}

}  // namespace faultline
