#pragma once

#include <cstddef>
#include <cstdlib>

namespace halation {

/// Memory for std::free, aligned to a cache line and followed by 64 zero bytes. Throws std::bad_alloc.
[[nodiscard]] void* allocate_padded(size_t bytes);

/// For arrays that SIMD code fills.
template <class T>
struct PaddedAllocator {
    using value_type = T;

    PaddedAllocator() = default;
    template <class Other>
    explicit PaddedAllocator(const PaddedAllocator<Other>& /*other*/) {}

    [[nodiscard]] T* allocate(size_t count) { return static_cast<T*>(allocate_padded(count * sizeof(T))); }
    void deallocate(T* memory, size_t /*count*/) { std::free(memory); }
    bool operator==(const PaddedAllocator&) const = default;
};

}  // namespace halation
