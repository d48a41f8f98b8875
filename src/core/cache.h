#pragma once

#include <cstddef>
#include <cstring>

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

namespace halation {

// Starts bringing memory into the cache.
[[gnu::always_inline]] inline void prefetch(const void* first, size_t bytes = 1) {
    constexpr size_t cache_line = 64;
    const char* start = static_cast<const char*>(first);
    for (size_t offset = 0; offset + 1 < bytes; offset += cache_line) __builtin_prefetch(start + offset);
    __builtin_prefetch(start + bytes - 1);
    asm volatile("");  // Or GCC finds that a function which only prefetches does nothing, and drops the call.
}

// Copies between addresses that are multiples of 16, without first fetching what is overwritten. That is
// quick only if whole cache lines are written in turn.
template <size_t Bytes>
[[gnu::always_inline]] inline void write_past_cache(const void* from, void* to) {
#if defined(__SSE2__)
    for (size_t i = 0; i < Bytes / sizeof(__m128i); ++i) {
        _mm_stream_si128(static_cast<__m128i*>(to) + i,
                         _mm_load_si128(static_cast<const __m128i*>(from) + i));
    }
#else
    std::memcpy(to, from, Bytes);
#endif
}

// Makes those writes visible to other threads.
inline void finish_writes_past_cache() {
#if defined(__SSE2__)
    _mm_sfence();
#endif
}

}  // namespace halation
