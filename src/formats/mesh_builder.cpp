#include "formats/mesh_builder.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "color/srgb.h"
#include "core/limits.h"
#include "core/parallel.h"
#include "geometry/large_vector.h"
#include "geometry/triangulate.h"
#include "geometry/vertices.h"

namespace halation {
namespace {

constexpr size_t builder_grain = 1 << 16;

template <class T>
bool is_finite(const glm::vec<3, T>& v) {
    return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z);
}

float clamp_to_unit(float value) { return value > 0 ? std::min(value, 1.0f) : 0; }  // NaN gives 0.

// Returns how many polygons `unwanted` chose.
size_t erase_polygons(Mesh& mesh, const std::function<bool(std::span<const uint32_t>)>& unwanted) {
    const std::vector<uint32_t> sizes = std::exchange(mesh.polygon_sizes, {});
    const std::vector<uint32_t> vertices = std::exchange(mesh.polygon_vertices, {});
    size_t first = 0;
    for (const uint32_t size : sizes) {
        const std::span polygon = std::span(vertices).subspan(first, size);
        first += size;
        if (unwanted(polygon)) continue;
        mesh.polygon_sizes.push_back(size);
        mesh.polygon_vertices.insert(mesh.polygon_vertices.end(), polygon.begin(), polygon.end());
    }
    return sizes.size() - mesh.polygon_sizes.size();
}

void drop_non_finite(Source& source, Mesh& mesh) {
    if (std::ranges::all_of(mesh.positions, [](const Vec3f& p) { return is_finite(p); })) return;
    const auto is_bad = [&](uint32_t vertex) { return !is_finite(mesh.positions[vertex]); };
    const auto has_bad = [&](std::span<const uint32_t> face) { return std::ranges::any_of(face, is_bad); };
    const size_t dropped = std::erase_if(mesh.triangles, has_bad) + erase_polygons(mesh, has_bad) +
                           std::erase_if(mesh.lines, has_bad) + std::erase_if(mesh.points, is_bad);
    if (dropped > 0) source.warn("faces, lines or points with infinite or NaN coordinates are left out");
}

void drop_short_faces(Source& source, Mesh& mesh) {
    if (std::ranges::all_of(mesh.polygon_sizes, [](uint32_t size) { return size >= 3; })) return;
    erase_polygons(mesh, [](std::span<const uint32_t> face) { return face.size() < 3; });
    source.warn("faces with fewer than three vertices are left out");
}

void triangulate(Source& source, Mesh& mesh) {
    if (mesh.polygon_sizes.empty()) return;
    mesh.triangles = reserved_vector<Triangle>(mesh.polygon_vertices.size() - 2 * mesh.polygon_sizes.size());
    Triangulator triangulator(mesh.positions);
    bool exact = true;
    size_t first = 0;
    for (const uint32_t size : mesh.polygon_sizes) {
        if (!triangulator.add(std::span(mesh.polygon_vertices).subspan(first, size), mesh.triangles))
            exact = false;
        first += size;
    }
    if (!exact) source.warn("some polygons cross themselves or are too intricate, and are filled roughly");
    if (first == 3 * mesh.polygon_sizes.size()) {
        mesh.polygon_sizes.clear();
        mesh.polygon_vertices.clear();
    }
}

void clean_normals_and_uvs(Source& source, Mesh& mesh) {
    bool repaired = false;
    for (Vec3f& normal : mesh.normals) {
        const float size = length(normal);
        repaired = repaired || !std::isfinite(size);
        normal = std::isnormal(size) ? normal / size : Vec3f(0);
    }
    // Some programs write normals that they never worked out.
    if (std::ranges::all_of(mesh.normals, [](const Vec3f& normal) { return normal == Vec3f(0); }))
        mesh.normals.clear();
    for (std::vector<Vec2f>& uvs : mesh.uv_sets) {
        for (Vec2f& uv : uvs) {
            if (std::isfinite(uv.x + uv.y)) continue;
            uv = Vec2f(0);
            repaired = true;
        }
    }
    if (repaired) source.warn("infinite or NaN normals or texture coordinates are ignored");
}

// Renderers flip the normal of a face seen from behind, so one wound against its normals would come out dark.
void wind_like_normals(Mesh& mesh) {
    if (mesh.normals.empty()) return;
    parallel_ranges(mesh.triangles.size(), builder_grain, [&](size_t begin, size_t end) {
        for (Triangle& triangle : std::span(mesh.triangles).subspan(begin, end - begin)) {
            const auto corner = [&](int k) { return Vec3d(mesh.positions[triangle[k]]); };
            const Vec3d front = cross(corner(1) - corner(0), corner(2) - corner(0));
            const auto opposes = [&](uint32_t vertex) { return dot(front, Vec3d(mesh.normals[vertex])) < 0; };
            if (std::ranges::all_of(triangle, opposes)) std::swap(triangle[1], triangle[2]);
        }
    });
}

}  // namespace

void check_counts(const Source& source, uint64_t vertices, uint64_t triangles) {
    if (vertices == 0) throw FileError(source.file(), "has no vertices");
    const auto check = [&](uint64_t count, uint64_t limit, std::string_view what) {
        if (count > limit)
            throw FileError(source.file(), fmt::format("has {} {}; the limit is {}", count, what, limit));
    };
    check(triangles, limits::triangles, "triangles");
    check(vertices, limits::vertices, "vertices");
}

Box3d finite_bounds(std::span<const Vec3d> positions) {
    Box3d bounds;
    for (const Vec3d& position : positions) {
        if (is_finite(Vec3f(position))) bounds.add(position);
    }
    return bounds;
}

Vec3d choose_origin(std::span<const Box3d> parts) {
    Box3d bounds;
    for (const Box3d& part : parts) bounds.add(part);
    // A model 100 times its own size from the origin still has 17 of a float's 24 bits.
    const bool far = !bounds.empty() && length(bounds.center()) > 100 * length(bounds.size());
    return far ? bounds.center() : Vec3d(0);
}

void set_positions(Mesh& mesh, std::span<const Vec3d> positions) {
    std::vector<Box3d> parts(positions.size() / builder_grain + 1);
    parallel_ranges(positions.size(), builder_grain, [&](size_t begin, size_t end) {
        parts[begin / builder_grain] = finite_bounds(positions.subspan(begin, end - begin));
    });
    mesh.origin = choose_origin(parts);
    mesh.positions = large_vector<Vec3f>(positions.size());
    std::ranges::transform(positions, mesh.positions.begin(),
                           [&](const Vec3d& p) { return Vec3f(p - mesh.origin); });
}

void set_colors(Mesh& mesh, std::vector<Vec4f> encoded) {
    if (encoded.empty()) return;
    const bool bytes =
        std::ranges::any_of(encoded, [](const Vec4f& c) { return std::max({c.r, c.g, c.b}) >= 2; });
    const bool byte_alpha = std::ranges::any_of(encoded, [](const Vec4f& c) { return c.a >= 2; });
    // Scanners that do not use alpha leave it at 0, or at 1 in 255.
    const bool has_alpha = std::ranges::any_of(encoded, [](const Vec4f& c) { return c.a > 1.5f / 255; });
    std::array<float, 256> table{};
    for (size_t i = 0; i < table.size(); ++i) table[i] = float(srgb_to_linear(double(i) / 255));
    const auto decode = [&](float value) {
        const float unit = clamp_to_unit(bytes ? value / 255 : value);
        const auto nearest = int(std::lrint(unit * 255));
        return float(nearest) / 255 == unit ? table[nearest] : float(srgb_to_linear(unit));
    };
    parallel_ranges(encoded.size(), builder_grain, [&](size_t begin, size_t end) {
        for (Vec4f& c : std::span(encoded).subspan(begin, end - begin)) {
            const float alpha = clamp_to_unit(byte_alpha ? c.a / 255 : c.a);
            c = {decode(c.r), decode(c.g), decode(c.b), has_alpha ? alpha : 1};
        }
    });
    mesh.colors = std::move(encoded);
}

std::span<uint32_t> allocate_faces(Mesh& mesh, std::vector<uint32_t> sizes, size_t corner_count) {
    if (std::ranges::all_of(sizes, [](uint32_t size) { return size == 3; })) {
        mesh.triangles = large_vector<Triangle>(corner_count / 3);
        return corners_of(mesh.triangles);
    }
    mesh.polygon_sizes = std::move(sizes);
    mesh.polygon_vertices = large_vector<uint32_t>(corner_count);
    return mesh.polygon_vertices;
}

void make_point_cloud(Mesh& mesh) {
    mesh.points = large_vector<uint32_t>(mesh.positions.size());
    std::iota(mesh.points.begin(), mesh.points.end(), 0U);
}

Material default_material(const Mesh& mesh) {
    Material material;
    if (!mesh.colors.empty()) material.color = Vec3f(1);
    if (std::ranges::any_of(mesh.colors, [](const Vec4f& c) { return c.a < 1; }))
        material.alpha_mode = AlphaMode::blend;
    return material;
}

void prefer_texture_to_colors(const Material& material, Mesh& mesh) {
    if (material.color_texture && !mesh.uv_sets.empty()) mesh.colors.clear();
}

void add_object(Source& source, std::string_view name) {
    source.scene.nodes.emplace_back().name = name.empty() ? source.file().stem().string() : std::string(name);
}

void add_mesh(Source& source, Mesh mesh) {
    drop_non_finite(source, mesh);
    drop_short_faces(source, mesh);
    triangulate(source, mesh);
    if (mesh.triangles.empty() && mesh.lines.empty() && mesh.points.empty()) return;
    drop_unused_vertices(mesh);
    clean_normals_and_uvs(source, mesh);
    wind_like_normals(mesh);
    source.scene.nodes.back().meshes.push_back(uint32_t(source.scene.meshes.size()));
    source.scene.meshes.push_back(std::move(mesh));
}

}  // namespace halation
