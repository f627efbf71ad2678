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

/// Indexes signatures by their tokens, leaving out the positions at which any signature of the same
/// length has a parameter.
class ParameterIndex {
 public:
  /// `signatures` must outlive the index, which refers to them by their positions.
  explicit ParameterIndex(const std::deque<Signature>& signatures) : signatures_(signatures) {}

  void insert(std::uint32_t index);
  /// Appends the positions of the inserted signatures that may differ from this one only at
  /// parameters.
  void find(const Signature& signature, std::vector<std::uint32_t>& found);

 private:
  /// Longer signatures are not indexed, since LSH finds their pairs.
  static constexpr std::size_t max_tokens = 32;
  /// The most patterns for one length, which bounds the number of keys of one signature.
  static constexpr std::size_t max_patterns = 16;

  /// The signatures that have the same number of tokens.
  struct SameLength {
    std::vector<std::uint32_t> members;
    /// A pattern has a bit set for each position at which one signature has a parameter.
    std::vector<std::uint32_t> patterns;
  };

  /// Records the signature's pattern. Returns null if the signature is too long.
  SameLength* learn(const Signature& signature);

  const std::deque<Signature>& signatures_;
  std::array<SameLength, max_tokens> by_length_;
  BandTable buckets_;
};

}  // namespace faultline
