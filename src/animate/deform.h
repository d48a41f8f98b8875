#pragma once

#include <optional>

#include "animate/kernels.h"
#include "animate/state.h"

namespace halation {

// How a mesh is to be bent: first by its morph targets, then by its joints.
struct Deformation {
    std::vector<float> morph_weights;
    // For each joint, from the mesh's space to the result's. Empty for no skinning; otherwise the mesh has
    // influences.
    std::vector<Mat4d> joints;
    std::shared_ptr<const Vertices> vertices;  // In place of both: what a simulation has found.

    bool operator==(const Deformation&) const = default;
};

// A mesh that can be bent again and again. Its faces are copied once; after that only its vertices are
// written.
class DeformedMesh {
public:
    enum class Change : uint8_t { none, vertices, all };

    // `rest` must outlive it, unchanged.
    explicit DeformedMesh(const Mesh& rest);

    // Throws Error if a vertex would be beyond the range of a float.
    void bend(Deformation deformation);

    // It has no morph targets or influences. Normals and tangents are of unit length, or zero.
    [[nodiscard]] const Mesh& mesh() const { return mesh_; }
    [[nodiscard]] const Mesh& rest() const { return rest_; }
    [[nodiscard]] bool is_morphed() const {
        return !deformation_->morph_weights.empty() || deformation_->vertices;
    }
    // What the last bend() did to mesh().
    [[nodiscard]] Change change() const { return change_; }

    // Turns tangents of the mesh at rest as the joints turn its own. `influences` are those of their
    // vertices.
    void skin_tangents(std::span<const Influence> influences, std::span<Vec4f> tangents) const;

private:
    void localize_joints();
    void bend_range(size_t begin, size_t end);

    const Mesh& rest_;
    Mesh mesh_;
    std::optional<Deformation> deformation_;
    std::vector<JointRows> joints_;
    Change change_ = Change::all;
};

// The bytes that bending reads: a measure of its time, and more than its result takes.
[[nodiscard]] uint64_t cost_of_deforming(const Mesh& mesh, std::span<const float> morph_weights);

}  // namespace halation
