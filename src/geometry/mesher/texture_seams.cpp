#include "geometry/mesher/texture_seams.h"

#include <algorithm>

#include "core/parallel.h"
#include "geometry/kernels.h"
#include "geometry/large_vector.h"

namespace halation::mesher {
namespace {

// A corner that needs a vertex of its own.
struct SeamCorner {
    uint32_t* vertex;
    Vec2f uv;
};

Vec2f spread(const Vec2f& a, const Vec2f& b, const Vec2f& c) { return max(a, max(b, c)) - min(a, min(b, c)); }

// Where a coordinate goes around, a triangle across the jump from 1 to 0 carries on beyond 1.
void unwind(std::span<Vec2f> uvs, FieldNode::Kind kind) {
    using enum FieldNode::Kind;
    const std::array goes_around{kind == sphere || kind == capsule || kind == cone || kind == torus,
                                 kind == torus};
    for (int axis = 0; axis < 2; ++axis) {
        if (!goes_around[axis] || spread(uvs[0], uvs[1], uvs[2])[axis] <= 0.5f) continue;
        for (Vec2f& uv : uvs) uv[axis] += uv[axis] < 0.5f ? 1 : 0;
    }
}

// A triangle whose corners lie far apart in the texture may straddle a seam. It is mapped again as a whole,
// by one normal.
std::vector<SeamCorner> seam_corners(const FieldData& field, const Contour& contour,
                                     std::span<const Vec2f> uvs, std::span<Triangle> triangles) {
    constexpr float least_jump = 0.02f;
    std::vector<uint32_t*> corners;
    std::vector<Vec3f> points, normals;
    std::vector<uint32_t> shapes;
    for (Triangle& triangle : triangles) {
        const Vec2f jump = spread(uvs[triangle[0]], uvs[triangle[1]], uvs[triangle[2]]);
        if (std::max(jump.x, jump.y) < least_jump) continue;
        for (uint32_t& vertex : triangle) {
            corners.push_back(&vertex);
            points.push_back(contour.mesh.positions[vertex]);
            normals.push_back(contour.mesh.normals[triangle[0]]);
            shapes.push_back(contour.parts[vertex]);
        }
    }
    std::vector<Vec2f> again(points.size());
    fastest<GeometryKernels>().mesher.texture_field(field, points, normals.data(), shapes.data(),
                                                    again.data());
    std::vector<SeamCorner> found;
    for (size_t i = 0; i < corners.size(); ++i) {
        if (i % 3 == 0) unwind(std::span(again).subspan(i, 3), field.nodes[shapes[i]].kind);
        if (again[i] != uvs[*corners[i]]) found.push_back({corners[i], again[i]});
    }
    return found;
}

}  // namespace

void add_uvs(const FieldData& field, Contour& contour) {
    constexpr size_t grain = 16384;
    Mesh& mesh = contour.mesh;
    std::vector<Vec2f>& uvs = mesh.uv_sets.emplace_back(reserved_vector<Vec2f>(mesh.positions.capacity()));
    uvs.resize(mesh.positions.size());
    const auto texture = fastest<GeometryKernels>().mesher.texture_field;
    parallel_ranges(uvs.size(), grain, [&](size_t begin, size_t end) {
        texture(field, std::span(mesh.positions).subspan(begin, end - begin), &mesh.normals[begin],
                &contour.parts[begin], &uvs[begin]);
    });

    std::vector<std::vector<SeamCorner>> seams(mesh.triangles.size() / grain + 1);
    parallel_ranges(mesh.triangles.size(), grain, [&](size_t begin, size_t end) {
        seams[begin / grain] =
            seam_corners(field, contour, uvs, std::span(mesh.triangles).subspan(begin, end - begin));
    });
    for (const auto& seam : seams) {
        for (const auto& [vertex, uv] : seam) {
            mesh.positions.push_back(mesh.positions[*vertex]);
            mesh.normals.push_back(mesh.normals[*vertex]);
            contour.parts.push_back(contour.parts[*vertex]);
            *vertex = uint32_t(uvs.size());
            uvs.push_back(uv);
        }
    }
}

}  // namespace halation::mesher
