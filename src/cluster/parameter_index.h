// A test's parameter stands for any word, so a short message that has one shares too few shingles
// with its match for LSH to propose the pair. This index finds such pairs exactly.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <vector>

#include "cluster/band_table.h"
#include "normalise/signature.h"

namespace faultline {

/// Files signatures under their tokens, less the positions at which others have a parameter.
class ParameterIndex {
 public:
  /// The signatures must outlive it. Their indexes are the values that it holds.
  explicit ParameterIndex(const std::deque<Signature>& signatures) : signatures_(signatures) {}

  void insert(std::uint32_t index);
  /// Appends the inserted signatures that may differ from this one only at parameters.
  void find(const Signature& signature, std::vector<std::uint32_t>& found);

 private:
  /// LSH proposes the pairs of longer signatures.
  static constexpr std::size_t max_tokens = 32;
  /// It bounds the keys of one signature.
  static constexpr std::size_t max_patterns = 16;

  /// The signatures that have one number of tokens.
  struct SameLength {
    std::vector<std::uint32_t> members;
    /// Each has a bit for every position of a parameter in some signature.
    std::vector<std::uint32_t> patterns;
  };

  /// Records the signature's pattern. Returns null if the signature is too long.
  SameLength* learn(const Signature& signature);

  const std::deque<Signature>& signatures_;
  std::array<SameLength, max_tokens> by_length_;
  BandTable buckets_;
};

}  // namespace faultline
