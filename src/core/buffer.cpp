#include "core/buffer.h"

#include <sys/mman.h>

#include <cstring>
#include <new>

namespace halation {
namespace {

constexpr size_t huge_page = 2 << 20;

}  // namespace

void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
    if (std::align(huge_page, huge_page, memory, bytes) != nullptr) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
}

void* allocate_padded(size_t bytes) {
    constexpr size_t cache_line = 64;
    const size_t alignment = bytes >= huge_page ? huge_page : cache_line;
    void* memory = nullptr;
    if (posix_memalign(&memory, alignment, bytes + cache_line) != 0) throw std::bad_alloc();
    prefer_huge_pages(memory, bytes);
    std::memset(static_cast<char*>(memory) + bytes, 0, cache_line);
    return memory;
}

}  // namespace halation
