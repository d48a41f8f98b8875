#include "simulate/matter.h"

#include <halation/error.h>
#include <halation/transform.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace halation::simulate {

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

void Matter::check_range(std::string_view key, std::optional<double> value, double low, double high) const {
    if (value && !(*value >= low && *value <= high))
        refuse(fmt::format("{} must be from {:g} to {:g}, not {:g}", key, low, high, *value));
}

void Matter::check_positive(std::string_view key, std::optional<double> value) const {
    if (value && !(*value > 0 && std::isfinite(*value)))
        refuse(fmt::format("{} must be more than 0, not {:g}", key, *value));
}

}  // namespace halation::simulate
