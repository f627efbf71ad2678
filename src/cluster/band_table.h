#pragma once

#include <cstdint>
#include <vector>

namespace faultline {

/// The buckets of locality-sensitive hashing (LSH): a multimap from a 32-bit key to small integers,
/// in one flat array.
class BandTable {
 public:
  /// A key keeps only its first few values. Thousands of messages that are alike but not one cause
  /// would otherwise make clustering quadratic.
  static constexpr int bucket_size = 2;

  void reserve(std::size_t entries);
  void insert(std::uint32_t key, std::uint32_t value);
  /// Appends the key's values to `values`.
  void find(std::uint32_t key, std::vector<std::uint32_t>& values) const;
  /// Starts loading the key's slots, so that many look-ups wait for memory together.
  void prefetch(std::uint32_t key) const { __builtin_prefetch(&slots_[home(key)]); }

 private:
  static constexpr std::uint32_t vacant = UINT32_MAX;

  static constexpr std::size_t initial_slots = 256;
  struct Slot {
    std::uint32_t key = 0;
    std::uint32_t value = vacant;
  };

  std::size_t home(std::uint32_t key) const { return (std::uint64_t{key} * slots_.size()) >> 32U; }
  std::size_t next(std::size_t slot) const { return slot + 1 == slots_.size() ? 0 : slot + 1; }
  void put(Slot entry);

  std::vector<Slot> slots_ = std::vector<Slot>(initial_slots);
  std::size_t size_ = 0;
};

}  // namespace faultline
