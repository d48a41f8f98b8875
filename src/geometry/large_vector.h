#pragma once

#include <cstddef>
#include <vector>

#include "core/buffer.h"

namespace halation {

// An empty vector with room for `capacity` items, of which there may be millions.
template <class T>
[[nodiscard]] std::vector<T> reserved_vector(size_t capacity) {
    std::vector<T> items;
    items.reserve(capacity);
    prefer_huge_pages(items.data(), capacity * sizeof(T));
    return items;
}

// The same as std::vector<T>(size), but sooner.
template <class T>
[[nodiscard]] std::vector<T> large_vector(size_t size) {
    std::vector<T> items = reserved_vector<T>(size);
    touch_pages(items.data(), size * sizeof(T));
    items.resize(size);
    return items;
}

}  // namespace halation
