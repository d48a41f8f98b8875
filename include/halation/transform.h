#pragma once

// Maps of space, as 4 x 4 matrices that act on columns. `b * a` applies `a` first, and glm::determinant and
// glm::inverse do the rest. Axes are right-handed, and angles are in radians.
#include <halation/geometry.h>
#include <halation/math.h>

#include <glm/ext/quaternion_common.hpp>

namespace halation {

/// Divides by w, so `map` may be a projection.
[[nodiscard]] Vec3d transform_point(const Mat4d& map, const Vec3d& point);

/// For a difference of points, which translation leaves alone.
[[nodiscard]] Vec3d transform_vector(const Mat4d& map, const Vec3d& vector);

/// The inverse transpose of the linear part, times the size of its determinant. It keeps normals
/// perpendicular to their surface and on the same side of it, and exists even if `map` flattens space.
[[nodiscard]] Mat3d normal_matrix(const Mat4d& map);

/// Of unit length. The surface must not collapse to a line or a point.
[[nodiscard]] Vec3d transform_normal(const Mat4d& map, const Vec3d& normal);

/// `map` must be affine and invertible.
[[nodiscard]] Plane transform_plane(const Mat4d& map, const Plane& plane);

/// The smallest box around the image of `box` under an affine map. An empty box stays empty.
[[nodiscard]] Box3d transform_box(const Mat4d& map, const Box3d& box);

[[nodiscard]] Mat4d translation(const Vec3d& offset);
[[nodiscard]] Mat4d scaling(const Vec3d& factors);

/// Counter-clockwise, seen from the tip of `axis`, which may have any length but 0.
[[nodiscard]] Mat4d rotation(const Vec3d& axis, double radians);

/// `turn` may have any length but 0.
[[nodiscard]] Mat4d rotation(const Quat& turn);

/// Slides each point by `slide`, which is parallel to `fixed`, for each unit of its height above that plane.
[[nodiscard]] Mat4d shear(const Plane& fixed, const Vec3d& slide);

[[nodiscard]] Mat4d mirror(const Plane& plane);

/// From coordinates in a frame with these axes and this origin to those in which they are given.
[[nodiscard]] Mat4d basis(const Vec3d& x, const Vec3d& y, const Vec3d& z, const Vec3d& origin = Vec3d(0));

/// From coordinates in the basis `from` to those of the same point in the basis `to`.
[[nodiscard]] Mat4d change_of_basis(const Mat4d& from, const Mat4d& to);

/// Camera to world, for a camera that looks down its -Z. If it looks along `up`, the top of its picture is
/// towards -Z, or else +Y. `eye` and `target` must differ.
[[nodiscard]] Mat4d look_at(const Vec3d& eye, const Vec3d& target, const Vec3d& up);

/// glTF's projections: the view down -Z becomes the cube from -1 to 1, with `near` at depth -1.
/// `aspect` is width over height. A perspective's `far` may be infinite.
[[nodiscard]] Mat4d perspective(double vertical_fov, double aspect, double near, double far);
[[nodiscard]] Mat4d orthographic(const Vec2d& half_size, double near, double far);

/// Unit quaternions for the same rotation. glm::slerp interpolates them, the short way round.
[[nodiscard]] Quat quaternion(const Vec3d& axis, double radians);
[[nodiscard]] Quat quaternion(const Mat4d& rigid);

struct AxisAngle {
    Vec3d axis{1, 0, 0};  ///< Of unit length. At pi radians its negative serves as well; at 0, any axis.
    double radians = 0;   ///< From 0 to pi.
};

/// The rotation of a rigid map that does not mirror.
[[nodiscard]] AxisAngle axis_angle(const Mat4d& rigid);

/// Each kind includes those before it.
enum class MapKind {
    rigid,       ///< Keeps lengths.
    similar,     ///< Keeps angles.
    affine,      ///< Keeps parallels.
    projective,  ///< Keeps lines.
};

struct MapClass {
    MapKind kind = MapKind::rigid;
    bool mirrored = false;  ///< Turns counter-clockwise into clockwise.
    bool operator==(const MapClass&) const = default;
};

/// The narrowest class of `map`. The default tolerance, which is relative, passes matrices stored as floats.
[[nodiscard]] MapClass classify(const Mat4d& map, double tolerance = 1e-6);

}  // namespace halation
