#pragma once

#include <cstddef>

namespace halation {

// Starts bringing memory into the cache.
[[gnu::always_inline]] inline void prefetch(const void* first, size_t bytes = 1) {
    constexpr size_t cache_line = 64;
    const char* start = static_cast<const char*>(first);
    for (size_t offset = 0; offset + 1 < bytes; offset += cache_line) __builtin_prefetch(start + offset);
    __builtin_prefetch(start + bytes - 1);
    asm volatile("");  // Or GCC finds that a function which only prefetches does nothing, and drops the call.
}

}  // namespace halation
