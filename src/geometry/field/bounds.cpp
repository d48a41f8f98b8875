#include "geometry/field/bounds.h"

#include <halation/transform.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace halation {

Box3d common_part(const Box3d& a, const Box3d& b) {
    const Box3d both{max(a.min, b.min), min(a.max, b.max)};
    return all(lessThanEqual(both.min, both.max)) ? both : Box3d{};
}

// A rounded shape is a smaller one with a ball rolled over it, and a ball's bounds are known exactly.
Box3d shape_bounds(const FieldNode& shape, const Mat4d& to_field) {
    using Kind = FieldNode::Kind;
    if (shape.kind == Kind::half_space) return everywhere;
    double ball = 0;
    if (shape.kind == Kind::sphere || shape.kind == Kind::capsule) ball = shape.size.x;
    if (shape.kind == Kind::torus) ball = shape.size.y;
    if (shape.kind == Kind::box) ball = shape.size.w;
    const Box3d core = transform_box(to_field, grown(Box3d{shape.block.min, shape.block.max}, -ball));
    const Mat3d rows = transpose(Mat3d(to_field));
    const Vec3d margin = ball * Vec3d(length(rows[0]), length(rows[1]), length(rows[2]));
    return {core.min - margin, core.max + margin};
}

// Each corner of what is left lies where three planes meet.
Box3d cut_by(const Box3d& box, std::span<const Vec4d> planes) {
    if (planes.empty() || box.empty()) return box;
    constexpr size_t most_planes = 128;  // Leaving out the rest only makes the bounds looser.
    std::vector<Vec4d> all;
    for (size_t i = 0; i < planes.size(); i += planes.size() / most_planes + 1)
        all.push_back(planes[i] / length(Vec3d(planes[i])));
    for (int axis = 0; axis < 3; ++axis) {
        const Vec3d along = Mat3d(1)[axis];
        all.insert(all.end(), {{along, -box.max[axis]}, {-along, box.min[axis]}});
    }
    Box3d left;
    for (size_t i = 0; i < all.size(); ++i) {
        for (size_t j = 0; j < i; ++j) {
            for (size_t k = 0; k < j; ++k) {
                const Mat3d normals(all[i], all[j], all[k]);
                if (std::abs(determinant(normals)) < 1e-9) continue;
                const Vec3d corner = -Vec3d(all[i].w, all[j].w, all[k].w) * inverse(normals);
                const double rounding = 1e-6 * length(corner);
                if (std::ranges::all_of(
                        all, [&](const Vec4d& plane) { return dot(plane, Vec4d(corner, 1)) <= rounding; }))
                    left.add(corner);
            }
        }
    }
    return common_part(left, box);
}

// The root of the largest eigenvalue of a symmetric matrix (Smith 1961, "Eigenvalues of a Symmetric 3 x 3
// Matrix").
double greatest_stretch(const Mat3d& matrix) {
    const Mat3d square = transpose(matrix) * matrix;
    const double mean = (square[0][0] + square[1][1] + square[2][2]) / 3;
    const Mat3d rest = square / mean - Mat3d(1);
    const double spread =
        std::sqrt((dot(rest[0], rest[0]) + dot(rest[1], rest[1]) + dot(rest[2], rest[2])) / 6);
    if (spread < 1e-12) return std::sqrt(mean);
    const double angle = std::acos(std::clamp(determinant(rest / spread) / 2, -1., 1.)) / 3;
    return std::sqrt(mean * (1 + 2 * spread * std::cos(angle)));
}

}  // namespace halation
