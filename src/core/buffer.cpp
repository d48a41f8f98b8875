#include "core/buffer.h"

#include <halation/heap.h>

#include <malloc.h>
#include <sys/mman.h>

#include <cstring>
#include <new>

#include "core/parallel.h"

namespace halation {
namespace {

constexpr size_t huge_page = 2 << 20;

}  // namespace

void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
    if (std::align(huge_page, huge_page, memory, bytes) != nullptr) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
}

void touch_pages(void* memory, size_t bytes) {
    constexpr size_t small_page = 4096;
    if (bytes < 2 * huge_page || thread_count() == 1) return;
    // As a job, so that a caller that is itself in a loop takes up no other part of that while it waits.
    parallel_jobs(1, [&](size_t /*job*/) {
        parallel_ranges(bytes, huge_page, [&](size_t begin, size_t end) {
            for (size_t at = begin; at < end; at += small_page) static_cast<volatile char*>(memory)[at] = 0;
        });
    });
}

void keep_freed_memory() {
#ifdef __GLIBC__
    constexpr int largest_block = 30 << 20;  // glibc's limit is 32 MiB.
    mallopt(M_MMAP_THRESHOLD, largest_block), mallopt(M_TRIM_THRESHOLD, 8 * largest_block);
#endif
}

void* allocate_padded(size_t bytes) {
    void* memory = allocate_untouched(bytes);
    touch_pages(memory, bytes);
    return memory;
}

void* allocate_untouched(size_t bytes) {
    constexpr size_t cache_line = 64;
    const size_t alignment = bytes >= huge_page ? huge_page : cache_line;
    void* memory = nullptr;
    if (posix_memalign(&memory, alignment, bytes + cache_line) != 0) throw std::bad_alloc();
    prefer_huge_pages(memory, bytes);
    std::memset(static_cast<char*>(memory) + bytes, 0, cache_line);
    return memory;
}

}  // namespace halation
