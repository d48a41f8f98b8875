#pragma once

#include <halation/mesh.h>

#include <cstdint>
#include <optional>
#include <span>
#include <type_traits>

// Searches of a mesh's large arrays, at the speed of memory.
namespace halation {

// An array of vectors or triangles, seen as one run of their components.
template <class Array>
[[nodiscard]] auto components_of(Array& array) {
    using Component = std::remove_reference_t<decltype(array[0][0])>;
    return std::span(reinterpret_cast<Component*>(array.data()),
                     std::span(array).size_bytes() / sizeof(Component));
}

// Where the first infinity or NaN is.
[[nodiscard]] std::optional<size_t> find_non_finite(std::span<const float> values);

// Where the first index that is not below `count` is.
[[nodiscard]] std::optional<size_t> find_out_of_range(std::span<const uint32_t> indices, size_t count);

}  // namespace halation
