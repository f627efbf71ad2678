#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

namespace faultline {

/// The buckets of locality-sensitive hashing (LSH): a multimap from a well-mixed 32-bit key to
/// small integers.
///
/// A large table's time goes to cache misses and mispredicted probes. So entries lie in blocks of
/// one cache line, and a byte of each key is compared with those of a whole block at once.
class BandTable {
 public:
  /// A key keeps only its first few values. Thousands of messages that are alike but not one cause
  /// would otherwise make clustering quadratic.
  static constexpr int bucket_size = 2;

  void reserve(std::size_t entries);

  void insert(std::uint32_t key, std::uint32_t value) {
    if (size_ == blocks_.size() * entries_per_block) reserve(2 * size_);
    put(key, value);
  }

  /// Calls `visit(value)` for each of the key's values.
  template <typename Visit>
  void for_each(std::uint32_t key, Visit visit) const {
    search(key, visit);
  }
  /// Appends the key's values to `values`.
  void find(std::uint32_t key, std::vector<std::uint32_t>& values) const {
    for_each(key, [&](std::uint32_t value) { values.push_back(value); });
  }
  /// Starts loading the key's block, so that many look-ups wait for memory together.
  void prefetch(std::uint32_t key) const { __builtin_prefetch(&blocks_[home(key)]); }

 private:
  static constexpr unsigned slots_per_block = 7;
  /// On average. The rest is left free so that few blocks overflow into the next.
  static constexpr std::size_t entries_per_block = 4;

  struct alignas(64) Block {
    /// Byte i is the tag of entry i, or 0 if there is none. The top byte counts the entries.
    std::uint64_t tags = 0;
    std::array<std::uint32_t, slots_per_block> keys{};
    std::array<std::uint32_t, slots_per_block> values{};

    unsigned size() const { return static_cast<unsigned>(tags >> (8 * slots_per_block)); }
  };

  static std::uint64_t tag_of(std::uint32_t key) { return (key & 0x7FU) | 0x80U; }
  std::size_t home(std::uint32_t key) const { return (std::uint64_t{key} * blocks_.size()) >> 32U; }

  /// Visits the key's values, and returns the index of the block that has room for another.
  template <typename Visit>
  std::size_t search(std::uint32_t key, Visit visit) const {
    constexpr std::uint64_t ones = 0x01'01'01'01'01'01'01;
    for (std::size_t index = home(key);; index = index + 1 == blocks_.size() ? 0 : index + 1) {
      const Block& block = blocks_[index];
      // The top bit of each byte that holds the tag, and rarely of another entry's.
      const std::uint64_t differences = block.tags ^ (tag_of(key) * ones);
      for (std::uint64_t hits = (differences - ones) & ~differences & (ones << 7U); hits != 0;
           hits &= hits - 1) {
        const int slot = std::countr_zero(hits) / 8;
        if (block.keys[slot] == key) visit(block.values[slot]);
      }
      if (block.size() < slots_per_block) return index;
    }
  }

  void put(std::uint32_t key, std::uint32_t value) {
    int taken = 0;
    Block& block = blocks_[search(key, [&](std::uint32_t /*value*/) { ++taken; })];
    if (taken == bucket_size) return;
    const unsigned slot = block.size();
    block.keys[slot] = key;
    block.values[slot] = value;
    block.tags += (tag_of(key) << (8 * slot)) + (std::uint64_t{1} << (8 * slots_per_block));
    ++size_;
  }

  std::vector<Block> blocks_ = std::vector<Block>(32);
  std::size_t size_ = 0;
};

}  // namespace faultline
