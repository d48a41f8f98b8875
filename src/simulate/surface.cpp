#include "simulate/surface.h"

#include <algorithm>
#include <cmath>

#include "geometry/weld.h"

namespace halation::simulate {

Surface::Surface(std::span<const Mesh> meshes) {
    std::vector<Vec3f> vertices;
    for (const Mesh& mesh : meshes)
        vertices.insert(vertices.end(), mesh.positions.begin(), mesh.positions.end());
    point_of_vertex.resize(vertices.size());
    for (const WeldKey& key :
         weld(point_of_vertex, vertices.size(), [&](size_t i) { return weld_key(vertices[i]); }))
        points.push_back(position_of(key));
    std::span ids(point_of_vertex);
    for (const Mesh& mesh : meshes) {
        for (const auto& [a, b, c] : mesh.triangles) {
            if (ids[a] != ids[b] && ids[b] != ids[c] && ids[c] != ids[a])
                triangles.push_back({ids[a], ids[b], ids[c]});
        }
        for (const auto& [a, b] : mesh.lines) {
            if (ids[a] != ids[b]) lines.push_back({ids[a], ids[b]});
        }
        ids = ids.subspan(mesh.positions.size());
    }
}

bool Surface::is_closed() const {
    std::vector<Line> rising, falling;
    for (const Triangle& triangle : triangles) {
        for (size_t i = 0; i < 3; ++i) {
            const uint32_t from = triangle[i], to = triangle[(i + 1) % 3];
            (from < to ? rising : falling).push_back({std::min(from, to), std::max(from, to)});
        }
    }
    std::ranges::sort(rising), std::ranges::sort(falling);
    return !rising.empty() && rising == falling;
}

double Surface::area() const {
    double twice = 0;
    for (const auto& [a, b, c] : triangles)
        twice += length(cross(Vec3d(points[b] - points[a]), Vec3d(points[c] - points[a])));
    return twice / 2;
}

double Surface::volume() const {
    double sixfold = 0;
    for (const auto& [a, b, c] : triangles)
        sixfold += determinant(Mat3d(points[a] - points[0], points[b] - points[0], points[c] - points[0]));
    return sixfold / 6;
}

bool Surface::has_bulk() const { return std::abs(volume()) > 1e-4 * std::pow(area(), 1.5); }

}  // namespace halation::simulate
