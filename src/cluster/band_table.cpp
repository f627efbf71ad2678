#include "cluster/band_table.h"

#include <sys/mman.h>

#include <algorithm>
#include <memory>
#include <utility>

namespace faultline {
namespace {

/// Asks for huge pages where they fit, since nearly every look-up in a large table would otherwise
/// miss the TLB too. The memory is as good without them.
void prefer_huge_pages(void* memory, std::size_t bytes) {
  constexpr std::size_t huge_page = std::size_t{2} << 20U;
  if (std::align(huge_page, huge_page, memory, bytes) != nullptr) {
    ::madvise(memory, bytes / huge_page * huge_page, MADV_HUGEPAGE);
  }
}

}  // namespace

void BandTable::reserve(std::size_t entries) {
  if (entries <= blocks_.size() * entries_per_block) return;
  const std::size_t wanted = std::max(entries / entries_per_block + 1, 2 * blocks_.size());
  std::vector<Block> larger;
  larger.reserve(wanted);
  prefer_huge_pages(larger.data(), wanted * sizeof(Block));
  larger.resize(wanted);
  size_ = 0;
  for (const Block& block : std::exchange(blocks_, std::move(larger))) {
    for (unsigned slot = 0; slot < block.size(); ++slot) put(block.keys[slot], block.values[slot]);
  }
}

}  // namespace faultline
