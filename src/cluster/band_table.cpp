#include "cluster/band_table.h"

#include <algorithm>
#include <utility>

#include "base/huge_pages.h"

namespace faultline {

void BandTable::reserve(std::size_t entries) {
  if (entries <= blocks_.size() * entries_per_block) return;
  const std::size_t wanted = std::max(entries / entries_per_block + 1, 2 * blocks_.size());
  std::vector<Block> larger;
  larger.reserve(wanted);
  prefer_huge_pages(larger.data(), wanted * sizeof(Block));
  larger.resize(wanted);
  size_ = 0;
  for (const Block& block : std::exchange(blocks_, std::move(larger))) {
    for (unsigned slot = 0; slot < slots_per_block && block.keys[slot] != free_key; ++slot) {
      put(block.keys[slot], block.values[slot]);
    }
  }
}

}  // namespace faultline
