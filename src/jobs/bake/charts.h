#pragma once

#include <halation/mesh.h>

#include <optional>
#include <span>

namespace halation::baking {

// Numbers a mesh's vertices so that twins agree: those with one position, and the same coordinates in
// `uv_set`, or without that, the same normal.
[[nodiscard]] std::vector<uint32_t> number_twins(const Mesh& mesh, std::optional<int> uv_set);

// Triangles that are joined by twins form a chart.
struct Charts {
    std::vector<uint32_t> of_face;  // For each triangle of each mesh.
    uint32_t count = 0;
};

[[nodiscard]] Charts find_charts(std::span<const Mesh> meshes, std::optional<int> uv_set);

}  // namespace halation::baking
