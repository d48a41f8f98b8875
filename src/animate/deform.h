#pragma once

#include <halation/mesh.h>

#include <span>

namespace halation {

// How a mesh is to be bent: first by its morph targets, then by its joints.
struct Deformation {
    std::span<const float> morph_weights;
    // For each joint, from the mesh's space to the result's. Empty for no skinning; otherwise the mesh has
    // influences.
    std::span<const Mat4d> joints;
};

// The result has no morph targets or influences. Normals and tangents are of unit length, or zero.
[[nodiscard]] Mesh deform(const Mesh& mesh, const Deformation& deformation);

// The bytes that deform() reads: a measure of its time, and more than its result takes.
[[nodiscard]] uint64_t cost_of_deforming(const Mesh& mesh, std::span<const float> morph_weights);

}  // namespace halation
