#include <halation/transform.h>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

#include <cmath>

namespace halation {
namespace {

// Moves each point by `step` for each unit of its height above the plane: p + step (n . p + offset).
Mat4d displace_by_height(const Plane& plane, const Vec3d& step) {
    return Mat4d(1) + outerProduct(Vec4d(step, 0), Vec4d(plane.normal, plane.offset));
}

MapKind kind_of(const Mat4d& map, double tolerance) {
    if (distance(transpose(map)[3], Vec4d(0, 0, 0, 1)) > tolerance) return MapKind::projective;
    // The Gram matrix holds the axes' dot products: a multiple of the identity if angles are kept.
    const Mat3d gram = transpose(Mat3d(map)) * Mat3d(map);
    const double scale_squared = (gram[0][0] + gram[1][1] + gram[2][2]) / 3;
    const Mat3d skew = gram - Mat3d(scale_squared);
    if (length(skew[0]) + length(skew[1]) + length(skew[2]) >= 3 * tolerance * scale_squared) {
        return MapKind::affine;
    }
    return std::abs(std::sqrt(scale_squared) - 1) > tolerance ? MapKind::similar : MapKind::rigid;
}

}  // namespace

Vec3d transform_point(const Mat4d& map, const Vec3d& point) {
    const Vec4d image = map * Vec4d(point, 1);
    return Vec3d(image) / image.w;
}

Vec3d transform_vector(const Mat4d& map, const Vec3d& vector) { return Mat3d(map) * vector; }

Mat3d normal_matrix(const Mat4d& map) {
    // The cofactors are det(M) M^-T, found without dividing.
    const Mat3d m(map);
    const Mat3d cofactors(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    return determinant(m) < 0 ? -cofactors : cofactors;
}

Vec3d transform_normal(const Mat4d& map, const Vec3d& normal) {
    return normalize(normal_matrix(map) * normal);
}

Plane transform_plane(const Mat4d& map, const Plane& plane) {
    return plane_through(transform_point(map, -plane.offset * plane.normal),
                         normal_matrix(map) * plane.normal);
}

Box3d transform_box(const Mat4d& map, const Box3d& box) {
    if (box.empty()) return {};
    // Each axis adds its least and greatest part (Arvo 1990, "Transforming Axis-Aligned Bounding Boxes").
    Box3d result{Vec3d(map[3]), Vec3d(map[3])};
    for (int axis = 0; axis < 3; ++axis) {
        const Vec3d from = Vec3d(map[axis]) * box.min[axis];
        const Vec3d to = Vec3d(map[axis]) * box.max[axis];
        result.min += min(from, to);
        result.max += max(from, to);
    }
    return result;
}

Mat4d translation(const Vec3d& offset) { return translate(Mat4d(1), offset); }

Mat4d scaling(const Vec3d& factors) { return scale(Mat4d(1), factors); }

Mat4d rotation(const Vec3d& axis, double radians) { return rotate(Mat4d(1), radians, axis); }

Mat4d rotation(const Quat& turn) { return mat4_cast(normalize(turn)); }

Mat4d shear(const Plane& fixed, const Vec3d& slide) { return displace_by_height(fixed, slide); }

Mat4d mirror(const Plane& plane) { return displace_by_height(plane, -2.0 * plane.normal); }

Mat4d basis(const Vec3d& x, const Vec3d& y, const Vec3d& z, const Vec3d& origin) {
    return {Vec4d(x, 0), Vec4d(y, 0), Vec4d(z, 0), Vec4d(origin, 1)};
}

Mat4d change_of_basis(const Mat4d& from, const Mat4d& to) { return inverse(to) * from; }

Mat4d look_at(const Vec3d& eye, const Vec3d& target, const Vec3d& up) {
    const Vec3d back = normalize(eye - target);
    const bool looks_along_up = length(cross(up, back)) <= 1e-9 * length(up);
    const Vec3d spare_up = std::abs(back.z) < 0.5 ? Vec3d(0, 0, -1) : Vec3d(0, 1, 0);
    const Vec3d right = normalize(cross(looks_along_up ? spare_up : up, back));
    return basis(right, cross(back, right), back, eye);
}

Mat4d perspective(double vertical_fov, double aspect, double near, double far) {
    return std::isinf(far) ? glm::infinitePerspective(vertical_fov, aspect, near)
                           : glm::perspectiveRH_NO(vertical_fov, aspect, near, far);
}

Mat4d orthographic(const Vec2d& half_size, double near, double far) {
    return glm::orthoRH_NO(-half_size.x, half_size.x, -half_size.y, half_size.y, near, far);
}

Quat quaternion(const Vec3d& axis, double radians) { return angleAxis(radians, normalize(axis)); }

Quat quaternion(const Mat4d& rigid) { return normalize(quat_cast(rigid)); }

AxisAngle axis_angle(const Mat4d& rigid) {
    // The quaternion is (cos(t/2), sin(t/2) axis). Unlike acos of the trace, atan2 is precise at 0 and pi.
    const Quat turn = quaternion(rigid);
    const Vec3d sine_axis = std::copysign(1.0, turn.w) * Vec3d(turn.x, turn.y, turn.z);
    const double sine = length(sine_axis);
    if (sine == 0) return {};
    return {sine_axis / sine, 2 * std::atan2(sine, std::abs(turn.w))};
}

MapClass classify(const Mat4d& map, double tolerance) {
    return {kind_of(map, tolerance), determinant(map) < 0};
}

}  // namespace halation
