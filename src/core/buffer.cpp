#include "core/buffer.h"

#include <sys/mman.h>

#include <cstring>
#include <new>

namespace halation {

void* allocate_padded(size_t bytes) {
    constexpr size_t cache_line = 64;
    constexpr size_t huge_page = 2 << 20;
    const size_t alignment = bytes >= huge_page ? huge_page : cache_line;
    void* memory = nullptr;
    if (posix_memalign(&memory, alignment, bytes + cache_line) != 0) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
    // Most runs draw one frame, and faulting in small pages would take longer than filling them.
    if (alignment == huge_page) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
    std::memset(static_cast<char*>(memory) + bytes, 0, cache_line);
    return memory;
}

}  // namespace halation
