#pragma once

#include <halation/mesh.h>

#include <span>

#include "core/instruction_sets.h"

namespace halation {

// The three rows of an affine map.
using JointRows = std::array<Vec4f, 3>;

// Vertices to skin in place. Each of their arrays is empty or has `count` values.
struct Skinning {
    std::span<const JointRows> joints;
    Vec3f pivot{0};  // The joints act on offsets from here.
    size_t count = 0;
    std::span<const Influence> influences;  // Equally many for each vertex.
    std::span<Vec3f> positions, normals;
    std::span<Vec4f> tangents;
};

struct AnimateKernels {
    // Normals and tangents come out of unit length, or zero.
    void (*skin)(const Skinning& job);
};

}  // namespace halation
