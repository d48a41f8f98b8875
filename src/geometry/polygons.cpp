#include "geometry/polygons.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/limits.h"
#include "core/machine.h"

namespace halation {

uint64_t most_triangles() {
    constexpr uint64_t bytes_per_triangle = 100;  // At the peak, with normals and texture coordinates.
    return std::min(limits::triangles, machine_memory() / bytes_per_triangle);
}

void check_triangle_count(double count, std::string_view what) {
    const uint64_t most = most_triangles();
    if (count <= double(most)) return;
    throw Error(fmt::format("{} would have about {:.10g} million triangles; the limit is {} million{}", what,
                            std::ceil(count / 1e6), most / 1'000'000,
                            most < limits::triangles ? " with this much memory" : ""));
}

size_t append_distinct(std::span<const uint32_t> corners, std::span<const Vec3f> positions,
                       std::vector<uint32_t>& list) {
    const size_t first = list.size();
    for (size_t i = 0, before = corners.size() - 1; i < corners.size(); before = i++) {
        if (positions[corners[i]] != positions[corners[before]]) list.push_back(corners[i]);
    }
    if (list.size() < first + 3) list.resize(first);
    return list.size() - first;
}

void add_polygon(Mesh& mesh, std::span<const uint32_t> corners) {
    const size_t size = append_distinct(corners, mesh.positions, mesh.polygon_vertices);
    if (size == 0) return;
    mesh.polygon_sizes.push_back(uint32_t(size));
    const std::span kept = std::span(mesh.polygon_vertices).last(size);
    for (size_t i = 2; i < size; ++i) mesh.triangles.push_back({kept[0], kept[i - 1], kept[i]});
}

void add_grid(Mesh& mesh, uint32_t first, uint32_t columns, uint32_t rows) {
    for (uint32_t row = 0; row + 1 < rows; ++row) {
        for (uint32_t column = 0; column + 1 < columns; ++column) {
            const uint32_t at = first + row * columns + column;
            add_polygon(mesh, std::array{at, at + 1, at + columns + 1, at + columns});
        }
    }
}

}  // namespace halation
