#pragma once

#include <halation/bake.h>

namespace halation::baking {

// A scene stopped at one moment, in which every mesh stands in just one place and so can have light of its
// own. Nothing in it is hidden, skinned or morphed.
struct StillLife {
    Scene scene;                       // Its meshes have only triangles.
    std::vector<Mat4d> mesh_to_world;  // For each of them.
    // Points and lines, each with its node. They take no light and cast no shadow.
    std::vector<std::pair<uint32_t, Mesh>> strokes;
};

// Of each triangle, mesh after mesh.
[[nodiscard]] std::vector<double> areas_in_world(const StillLife& still);

// Throws Error if no surface shows, or too many triangles do.
[[nodiscard]] StillLife freeze(const Scene& scene, const BakeOptions& options);

}  // namespace halation::baking
