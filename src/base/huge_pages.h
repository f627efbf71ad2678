// Memory that is first touched costs a page fault for each 4 KB, and later a TLB miss. A huge page
// saves 511 of every 512. Where the system gives none, the memory is as good without.
#pragma once

#include <cstddef>

namespace faultline {

/// Asks for huge pages wherever one fits in this memory, which should not have been touched yet.
void prefer_huge_pages(void* memory, std::size_t bytes);

/// Has the heap go on in a huge page, and keep what is freed. This is for a short run, which would
/// spend a tenth of its time in page faults. Call it once, before any thread is started.
void continue_heap_in_huge_page();

}  // namespace faultline
