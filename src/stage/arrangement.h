#pragma once

#include "geometry/normals.h"
#include "stage/meshes.h"

namespace halation {

// A mesh's triangles and vertices as they will be stored. An empty array means "as in the mesh".
struct Arrangement : CreasedNormals {
    std::vector<Vec4f> tangents;
    std::vector<int32_t> source_triangles;
    std::vector<Influence> influences;  // For `tangents`, if they were found at rest.
};

// Whether a deformed mesh can be arranged as it is at rest. Normals that it lacks depend on its pose, and so
// do tangents under a morph.
[[nodiscard]] bool is_arranged_at_rest(const VertexPlan& plan);

[[nodiscard]] Arrangement arrange(const VertexPlan& plan);

}  // namespace halation
