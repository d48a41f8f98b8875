#include "formats/write/surfaces.h"

#include <algorithm>

#include "color/srgb.h"
#include "geometry/character.h"

namespace halation::writing {

CreasedNormals drawn_normals(const Mesh& mesh) {
    constexpr float flat_degrees = 1;
    if (mesh.triangles.empty()) return {};
    if (mesh.normals.empty()) {
        const float crease_degrees = mesh.flat ? flat_degrees : crease_angle(mesh);
        return creased_normals(mesh.positions, mesh.triangles, crease_degrees);
    }
    if (std::ranges::find(mesh.normals, Vec3f(0)) == mesh.normals.end()) return {};
    CreasedNormals split = creased_normals(mesh.positions, mesh.triangles, flat_degrees);
    for (size_t i = 0; i < split.normals.size(); ++i) {
        if (const Vec3f own = mesh.normals[split.source_vertices[i]]; own != Vec3f(0)) split.normals[i] = own;
    }
    return split;
}

std::span<const Vec2f> uvs_for(const Mesh& mesh, const Texture& texture) {
    return texture.uv_set < mesh.uv_sets.size() ? mesh.uv_sets[texture.uv_set] : std::span<const Vec2f>();
}

uint8_t srgb_level(float linear) {
    static const std::array<float, 255> boundaries = [] {
        std::array<float, 255> between{};
        for (int level = 0; level < 255; ++level) between[level] = float(srgb_to_linear((level + 0.5) / 255));
        return between;
    }();
    return uint8_t(std::ranges::lower_bound(boundaries, linear) - boundaries.begin());
}

Vec3f Placement::face_normal(const Mesh& mesh, std::span<const uint32_t> face) const {
    const auto at = [&](size_t k) { return Vec3d(mesh.positions[face[k]]); };
    Vec3d area(0);
    for (size_t k = 2; k < face.size(); ++k) area += cross(at(k - 1) - at(0), at(k) - at(0));
    return unit_or_zero(for_normals * area);
}

}  // namespace halation::writing
