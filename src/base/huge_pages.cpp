#include "base/huge_pages.h"

#include <malloc.h>
#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>
#include <memory>

namespace faultline {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20U;

}  // namespace

void prefer_huge_pages(void* memory, std::size_t bytes) {
  if (std::align(huge_page, huge_page, memory, bytes) != nullptr) {
    ::madvise(memory, bytes / huge_page * huge_page, MADV_HUGEPAGE);
  }
}

void continue_heap_in_huge_page() {
  // NOLINTBEGIN(concurrency-mt-unsafe)
  ::mallopt(M_MMAP_THRESHOLD, 4 * huge_page);
  ::mallopt(M_TRIM_THRESHOLD, 8 * huge_page);
  // NOLINTEND(concurrency-mt-unsafe)
  static void* block = nullptr;
  block = std::malloc(2 * huge_page);
  if (block == nullptr) return;
  prefer_huge_pages(block, 2 * huge_page);
  // The part of the block before the huge page stays allocated, so that the heap does not use it.
  const std::size_t unused = huge_page - reinterpret_cast<std::uintptr_t>(block) % huge_page;
  if (void* const shorter = std::realloc(block, unused)) block = shorter;
}

}  // namespace faultline
