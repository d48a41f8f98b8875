#pragma once

#include <halation/math.h>

#include <array>
#include <bit>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace halation {

// What tells one vertex from another: a position's bits, say, or an OBJ corner's three indices.
using WeldKey = std::array<uint32_t, 3>;

[[nodiscard]] inline WeldKey weld_key(const Vec3f& position) {
    const auto bits = [](float x) { return std::bit_cast<uint32_t>(x + 0.0f); };  // The sum turns -0 into 0.
    return {bits(position.x), bits(position.y), bits(position.z)};
}

[[nodiscard]] inline Vec3f position_of(const WeldKey& key) { return std::bit_cast<Vec3f>(key); }

// Fills `keys` with those of consecutive items, beginning with item `first`. Threads call it at once.
using WeldKeySource = std::function<void(size_t first, std::span<WeldKey> keys)>;

// Returns the distinct keys of ids.size() items in order of appearance, and sets each item's id to its key's
// place among them. `expected` is a guess at their number.
std::vector<WeldKey> weld_batches(std::span<uint32_t> ids, size_t expected, const WeldKeySource& source);

// The same, where key_of(i) gives item i's key.
template <class KeyOf>
std::vector<WeldKey> weld(std::span<uint32_t> ids, size_t expected, const KeyOf& key_of) {
    return weld_batches(ids, expected, [&](size_t first, std::span<WeldKey> keys) {
        for (size_t i = 0; i < keys.size(); ++i) keys[i] = key_of(first + i);
    });
}

// Gives a vertex a copy for each different pair of tags, such as a UV's and a normal's index, among its
// corners. Either list of tags may be empty, which stands for zeros. `corners` is renumbered, and the result
// has the old index and the tags of each new vertex. It may have some, all zero, that no corner uses.
std::vector<WeldKey> split_vertices(std::span<uint32_t> corners, std::span<const uint32_t> first_tags,
                                    std::span<const uint32_t> second_tags);

}  // namespace halation
