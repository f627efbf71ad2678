#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "base/byte_search.h"

namespace faultline {

/// The buckets of locality-sensitive hashing (LSH): a multimap from a well-mixed 32-bit key to
/// small integers. The keys 0 and 1 share a bucket.
///
/// A large table's time goes to cache misses and mispredicted probes. So entries lie in blocks of
/// one cache line, all the keys of a block are compared at once, and no branch depends on a match.
class BandTable {
 public:
  /// A key keeps only its first few values. Thousands of messages that are alike but not one cause
  /// would otherwise make clustering quadratic.
  static constexpr std::size_t bucket_size = 2;

  void reserve(std::size_t entries);

  void insert(std::uint32_t key, std::uint32_t value) {
    if (size_ == blocks_.size() * entries_per_block) reserve(2 * size_);
    put(key, value);
  }

  /// Appends the values of each key to `values`.
  void find(std::span<const std::uint32_t> keys, std::vector<std::uint32_t>& values) const {
    const std::size_t size = values.size();
    values.resize(size + keys.size() * bucket_size + 1);
    std::uint32_t* end = &values[size];
    for (const std::uint32_t key : keys) search(key, end);
    values.resize(end - values.data());
  }
  void find(std::uint32_t key, std::vector<std::uint32_t>& values) const {
    find({&key, 1}, values);
  }
  /// Calls `visit(value)` for each of the key's values.
  template <typename Visit>
  void for_each(std::uint32_t key, Visit visit) const {
    std::array<std::uint32_t, bucket_size + 1> values{};
    std::uint32_t* end = values.data();
    search(key, end);
    std::for_each(values.data(), end, visit);
  }
  /// Starts loading the key's block, so that many look-ups wait for memory together.
  void prefetch(std::uint32_t key) const { __builtin_prefetch(&blocks_[home(key)]); }

 private:
  static constexpr unsigned slots_per_block = 8;
  /// On average. The rest is left free so that few blocks overflow into the next.
  static constexpr std::size_t entries_per_block = 4;
  static constexpr std::uint32_t free_key = 0;

  /// Its slots are filled in order.
  struct alignas(64) Block {
    /// Bit 4i is set if slot i has the key.
    std::uint32_t slots_with(std::uint32_t key) const {
      using FourKeys [[gnu::vector_size(16)]] = std::uint32_t;
      const auto halves = std::bit_cast<std::array<FourKeys, 2>>(keys);
      return (bits_of(halves[0] == key) | bits_of(halves[1] == key) << 16U) & 0x1111'1111U;
    }
    /// The first of some slots in the form that `slots_with` gives, or the last slot if there are
    /// none.
    static unsigned first_of(std::uint32_t slots) {
      return std::countr_zero(slots | 1U << 31U) / 4;
    }

    std::array<std::uint32_t, slots_per_block> keys{};
    std::array<std::uint32_t, slots_per_block> values{};
  };

  static std::uint32_t stored_form(std::uint32_t key) { return std::max(key, free_key + 1); }
  std::size_t home(std::uint32_t key) const { return (std::uint64_t{key} * blocks_.size()) >> 32U; }

  /// Writes the key's values at `end` and advances it. It may also overwrite the element after
  /// them. Returns the index of the block that has room for another.
  std::size_t search(std::uint32_t key, std::uint32_t*& end) const {
    for (std::size_t index = home(key);; index = index + 1 == blocks_.size() ? 0 : index + 1) {
      const Block& block = blocks_[index];
      std::uint32_t slots = block.slots_with(stored_form(key));
      for (std::size_t i = 0; i < bucket_size; ++i, slots &= slots - 1) {
        *end = block.values[Block::first_of(slots)];
        end += slots != 0 ? 1 : 0;
      }
      if (block.keys.back() == free_key) return index;
    }
  }

  void put(std::uint32_t key, std::uint32_t value) {
    std::array<std::uint32_t, bucket_size + 1> values{};
    std::uint32_t* end = values.data();
    Block& block = blocks_[search(key, end)];
    const std::uint32_t has_room = end < &values[bucket_size] ? 1 : 0;
    const unsigned slot = Block::first_of(block.slots_with(free_key));
    block.keys[slot] = has_room * stored_form(key);
    block.values[slot] = value;
    size_ += has_room;
  }

  std::vector<Block> blocks_ = std::vector<Block>(32);
  std::size_t size_ = 0;
};

}  // namespace faultline
