// Integer hashes that the CPU and CUDA share: C++17, no allocation, no library.
#pragma once

#include <cstdint>

#ifdef __CUDACC__
#define FAULTLINE_SHARED __host__ __device__
#else
#define FAULTLINE_SHARED
#endif

namespace faultline {

constexpr std::uint32_t word_hash_seed = 0x811C9DC5U;
constexpr std::uint32_t word_hash_prime = 0x01000193U;

/// One step of FNV-1a, blind to the case of ASCII letters.
FAULTLINE_SHARED constexpr std::uint32_t word_hash_step(std::uint32_t hash, char c) {
  return (hash ^ (static_cast<unsigned char>(c) | 0x20U)) * word_hash_prime;
}

FAULTLINE_SHARED constexpr std::uint32_t word_hash(const char* word) {
  std::uint32_t hash = word_hash_seed;
  for (; *word != '\0'; ++word) hash = word_hash_step(hash, *word);
  return hash;
}

constexpr std::uint32_t first_avalanche_mixer = 0x85EBCA6BU;
constexpr std::uint32_t second_avalanche_mixer = 0xC2B2AE35U;

/// A bijection in which every bit of the input moves every bit of the output.
FAULTLINE_SHARED constexpr std::uint32_t avalanche(std::uint32_t x) {
  x = (x ^ (x >> 16U)) * first_avalanche_mixer;
  x = (x ^ (x >> 13U)) * second_avalanche_mixer;
  return x ^ (x >> 16U);
}

/// Folds the next token's hash into a line's shape: the hash of all its masked tokens, in order.
FAULTLINE_SHARED constexpr std::uint64_t shape_step(std::uint64_t shape, std::uint32_t token) {
  shape = (shape ^ token) * 0x9E3779B97F4A7C15ULL;
  return shape ^ (shape >> 32U);
}

}  // namespace faultline
