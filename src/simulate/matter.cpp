#include "simulate/matter.h"

#include <halation/error.h>
#include <halation/transform.h>

#include <fmt/format.h>

#include <algorithm>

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

Box3d Matter::bounds() const {
    Box3d box;
    for (const Piece& piece : pieces) {
        for (const Vec3f& position : piece.mesh->positions)
            box.add(Vec3d(piece.to_space * Vec4d(position, 1)));
    }
    return box;
}

std::vector<Mesh> Matter::meshes() const {
    std::vector<Mesh> all;
    for (const auto& [source, map] : pieces) {
        Mesh& mesh = all.emplace_back(*source);
        mesh.origin = Vec3d(0), mesh.field = nullptr;
        mesh.tangents.clear(), mesh.morph_targets.clear(), mesh.influences.clear();
        for (Vec3f& position : mesh.positions) position = map * Vec4d(position, 1);
        const Mat3d for_normals = normal_matrix(map);
        for (Vec3f& normal : mesh.normals) {
            const Vec3d turned = for_normals * Vec3d(normal);
            normal = length(turned) > 0 ? normalize(turned) : turned;
        }
        const double stretch = determinant(Mat3d(map));
        for (float& width : mesh.widths) width *= float(std::cbrt(std::abs(stretch)));
        if (stretch >= 0) continue;
        for (Triangle& triangle : mesh.triangles) std::swap(triangle[1], triangle[2]);
        mesh.polygon_sizes.clear(), mesh.polygon_vertices.clear();
    }
    return all;
}

std::optional<Field> Matter::field() const {
    const auto differs = [&](const Piece& piece) {
        return !piece.mesh->field || piece.mesh->field != pieces[0].mesh->field ||
               piece.to_space != pieces[0].to_space;
    };
    if (pieces.empty() || std::ranges::any_of(pieces, differs)) return std::nullopt;
    Field whole = *pieces[0].mesh->field;
    whole.transform = pieces[0].to_space * whole.transform;
    return whole;
}

double Matter::mass(double measure, double usual_density) const {
    return body->mass.value_or(measure * body->density.value_or(usual_density));
}

void Matter::refuse(std::string_view cause) const {
    throw Error(fmt::format("the body {:?}: {}", name, cause));
}

}  // namespace halation::simulate
