#pragma once

#include <vector>

#include "animate/deform.h"
#include "stage/data.h"

namespace halation {

// A mesh in a material: which of its attributes that needs, and where they go.
struct VertexPlan {
    const Mesh* mesh;
    const Material* material;
    bool faces;  // Otherwise the vertices alone are stored, in their order, for points and lines to use.
    VertexLayout layout;
    std::vector<uint32_t> uv_sets;            // The mesh's set for each slot that is in use.
    const Texture* tangent_source = nullptr;  // If tangents are to be found from its coordinates.
    glm::mat2 tangent_map{1};                 // The linear part of that texture's transform.
    const DeformedMesh* deformed = nullptr;   // If `mesh` is its.
};

[[nodiscard]] VertexPlan plan_vertices(const Mesh& mesh, const Material& material, bool faces);

}  // namespace halation
