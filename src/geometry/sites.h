#pragma once

#include "core/buffer.h"
#include "geometry/weld.h"

namespace halation {

// A site is a distinct position, where one vertex lies or several.
struct Sites {
    Buffer<uint32_t> of_vertex;
    std::vector<WeldKey> keys;

    Sites() = default;
    explicit Sites(std::span<const Vec3f> positions)
        : of_vertex(positions.size()),
          keys(weld(of_vertex, positions.size(), [&](size_t v) { return weld_key(positions[v]); })) {}

    [[nodiscard]] size_t size() const { return keys.size(); }
    [[nodiscard]] Vec3f position(size_t site) const { return position_of(keys[site]); }
};

}  // namespace halation
