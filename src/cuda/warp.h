#pragma once

// All that device code needs beyond plain C++. On the host, each thread is a warp by itself.
#include <atomic>
#include <bit>

#include "core/lanes.h"

namespace halation::HALATION_TARGET {

inline constexpr int warp_size = 32;

#ifdef __CUDA_ARCH__
HALATION_INLINE int count_bits(uint32_t bits) { return __popc(bits); }
HALATION_INLINE int lowest_bit(uint32_t bits) { return __ffs(int(bits)) - 1; }
// Returns what it was before.
HALATION_INLINE uint32_t count_up(uint32_t& counter, uint32_t step = 1) { return atomicAdd(&counter, step); }
// For how many of the warp's threads it is so. All of them must ask, and they go on together.
HALATION_INLINE int count_in_warp(bool is_so) { return __popc(__ballot_sync(~0U, is_so)); }
#else
inline int count_bits(uint32_t bits) { return std::popcount(bits); }
inline int lowest_bit(uint32_t bits) { return std::countr_zero(bits); }
inline uint32_t count_up(uint32_t& counter, uint32_t step = 1) {
    return std::atomic_ref(counter).fetch_add(step);
}
inline int count_in_warp(bool is_so) { return is_so ? warp_size : 0; }
#endif

}  // namespace halation::HALATION_TARGET
