#include <halation/bezier.h>

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "core/parallel.h"
#include "geometry/polygons.h"

namespace halation {
namespace {

void check_patch(const BezierPatch& patch) {
    const size_t count = patch.points.size();
    if (patch.degree_u == 0 || patch.degree_v == 0)
        throw std::invalid_argument("a patch's degrees must be at least 1");
    if (std::max(patch.degree_u, patch.degree_v) >= count ||
        (patch.degree_u + 1) * (patch.degree_v + 1) != count) {
        throw std::invalid_argument(fmt::format("a patch of degrees {} and {} needs {} by {} points, not {}",
                                                patch.degree_u, patch.degree_v, patch.degree_u + 1,
                                                patch.degree_v + 1, count));
    }
    for (const Vec3d& point : patch.points) {
        if (!all(lessThan(abs(point), Vec3d(std::numeric_limits<float>::max()))))
            throw std::invalid_argument("a patch's points must be finite");
    }
}

// Along one direction: the weights of the control points, and of the differences between neighbours.
struct Basis {
    std::vector<double> of_points, of_differences;

    Basis(size_t degree, double t)
        : of_points(bernstein_weights(degree, t)), of_differences(bernstein_weights(degree - 1, t)) {}
};

struct Sample {
    Vec3d point{0}, normal{0};  // The normal is zero where the tangents do not span a plane.
};

Sample sample(const BezierPatch& patch, const Basis& u, const Basis& v) {
    const size_t columns = patch.degree_u + 1;
    Vec3d point(0), along_u(0), along_v(0);
    for (size_t row = 0, i = 0; row <= patch.degree_v; ++row) {
        for (size_t column = 0; column < columns; ++column, ++i) {
            const Vec3d& here = patch.points[i];
            point += u.of_points[column] * v.of_points[row] * here;
            if (column < patch.degree_u)
                along_u += u.of_differences[column] * v.of_points[row] * (patch.points[i + 1] - here);
            if (row < patch.degree_v)
                along_v += u.of_points[column] * v.of_differences[row] * (patch.points[i + columns] - here);
        }
    }
    const Vec3d normal = cross(along_u, along_v);
    const bool spans = length(normal) > 1e-9 * (dot(along_u, along_u) + dot(along_v, along_v));
    return {point, spans ? normalize(normal) : Vec3d(0)};
}

Sample sample(const BezierPatch& patch, const Vec2d& uv) {
    return sample(patch, {patch.degree_u, uv.x}, {patch.degree_v, uv.y});
}

Vec3d normal_from_inside(const BezierPatch& patch, const Vec2d& uv) {
    for (const double inwards : {0.0, 1e-6, 1e-4, 1e-2}) {
        if (const Vec3d normal = sample(patch, mix(uv, Vec2d(0.5), inwards)).normal; normal != Vec3d(0))
            return normal;
    }
    return Vec3d(0);
}

// Evenly spaced items of an array.
struct Run {
    size_t first, stride, last_index;
    [[nodiscard]] size_t operator[](size_t i) const { return first + i * stride; }
};

// The four edges of a grid that is stored row by row.
std::array<Run, 4> edges_of_grid(size_t last_column, size_t last_row) {
    const size_t columns = last_column + 1;
    return {{{0, 1, last_column},
             {last_row * columns, 1, last_column},
             {0, columns, last_row},
             {last_column, columns, last_row}}};
}

bool comes_before(const Vec3d& a, const Vec3d& b) {
    return std::tie(a.x, a.y, a.z) < std::tie(b.x, b.y, b.z);
}

// Rounding depends on the direction in which a curve is run. So each edge is found again from its own control
// points alone, in a direction that those decide: its other patch then does the very same sums.
void seal_edges(const BezierPatch& patch, size_t steps, std::span<Vec3f> positions) {
    const auto controls = edges_of_grid(patch.degree_u, patch.degree_v),
               vertices = edges_of_grid(steps, steps);
    for (size_t edge = 0; edge < 4; ++edge) {
        BezierCurve forward;
        for (size_t i = 0; i <= controls[edge].last_index; ++i)
            forward.points.push_back(patch.points[controls[edge][i]]);
        const BezierCurve backward{{forward.points.rbegin(), forward.points.rend()}};
        const bool reverse =
            std::ranges::lexicographical_compare(backward.points, forward.points, comes_before);
        for (size_t i = 0; i <= steps; ++i) {
            positions[vertices[edge][reverse ? steps - i : i]] =
                de_casteljau(reverse ? backward : forward, double(i) / double(steps));
        }
    }
}

void place_vertices(const BezierPatch& patch, size_t steps, size_t first, Mesh& mesh) {
    std::vector<Basis> columns;
    for (size_t i = 0; i <= steps; ++i) columns.emplace_back(patch.degree_u, double(i) / double(steps));
    for (size_t row = 0, vertex = first; row <= steps; ++row) {
        const Basis along_v(patch.degree_v, double(row) / double(steps));
        for (size_t column = 0; column <= steps; ++column, ++vertex) {
            const Vec2d uv = Vec2d(column, row) / double(steps);
            const auto [point, normal] = sample(patch, columns[column], along_v);
            mesh.positions[vertex] = point;
            mesh.normals[vertex] = normal == Vec3d(0) ? normal_from_inside(patch, uv) : normal;
            mesh.uv_sets[0][vertex] = {uv.x, 1 - uv.y};
        }
    }
    seal_edges(patch, steps, std::span(mesh.positions).subspan(first));
}

}  // namespace

Vec3d point_at(const BezierPatch& patch, const Vec2d& uv) {
    check_patch(patch);
    return sample(patch, uv).point;
}

Vec3d normal_at(const BezierPatch& patch, const Vec2d& uv) {
    check_patch(patch);
    return normal_from_inside(patch, uv);
}

Mesh tessellate(std::span<const BezierPatch> patches, int steps) {
    if (steps < 1) throw std::invalid_argument("steps must be at least 1");
    check_triangle_count(2.0 * steps * steps * double(patches.size()), "the patches");
    for (const BezierPatch& patch : patches) check_patch(patch);

    const size_t side = size_t(steps) + 1, count = side * side * patches.size();
    Mesh mesh;
    mesh.positions.resize(count), mesh.normals.resize(count), mesh.uv_sets.emplace_back(count);
    parallel_for(patches.size(), [&](size_t i) { place_vertices(patches[i], steps, i * side * side, mesh); });
    for (size_t first = 0; first < count; first += side * side) add_grid(mesh, first, side, side);
    return mesh;
}

}  // namespace halation
