#pragma once

// What every accelerator is built from.
#include <cmath>

#include "trace/accelerator.h"
#include "trace/facet.h"

namespace halation {

// Triangles in one space, each counter-clockwise from its front.
struct Soup {
    struct Source {
        int32_t instance, triangle;  // As in a Hit.
    };

    Buffer<Vec3f> positions;
    Buffer<Triangle> triangles;
    Buffer<Source> sources;  // One for each triangle.

    [[nodiscard]] Corners corners(size_t triangle) const {
        const auto [a, b, c] = triangles[triangle];
        return {positions[a], positions[b], positions[c]};
    }
};

// An instance that shares its triangles with others. Rays are taken to the triangles' space instead.
struct Copy {
    int32_t instance;
    uint32_t original;  // An index into the assembly's.
    glm::mat4x3 to_original;
};

struct Assembly {
    Soup flat;  // In the stage's space.
    std::vector<Soup> originals;
    std::vector<Copy> copies;
};

// Gives each instance triangles of its own, in the stage's space. Throws Error if they are too many.
[[nodiscard]] Soup flatten(const Stage& stage, std::span<const int32_t> instances);

// Flattens the instances, which is quickest to trace, unless sharing their meshes saves much memory.
[[nodiscard]] Assembly assemble(const Stage& stage, std::span<const int32_t> instances);

// On the stage, given the box around its original.
[[nodiscard]] Box3f box_around(const Stage& stage, const Copy& copy, const Box3f& original);

enum class Goal : uint8_t { closest, closest_front, any };

// False for an empty interval, and for the infinities and NaNs that would send a ray through every node.
[[nodiscard]] inline bool can_hit(const Vec4f& origin, const Vec4f& direction) {
    const float sum = (origin.x + direction.x) + (origin.y + direction.y) + (origin.z + direction.z);
    return origin.w <= direction.w && std::isfinite(sum);
}

}  // namespace halation
