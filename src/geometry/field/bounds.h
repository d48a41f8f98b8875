#pragma once

#include <span>

#include "core/boxes.h"
#include "geometry/field/data.h"

namespace halation {

// The bounds of a half-space.
inline const Box3d everywhere{Vec3d(-1e15), Vec3d(1e15)};

// Empty if they do not meet.
[[nodiscard]] Box3d common_part(const Box3d& a, const Box3d& b);

[[nodiscard]] Box3d shape_bounds(const FieldNode& shape, const Mat4d& to_field);

// Around what is left of `box` where dot(plane, (x, y, z, 1)) is negative for each of the planes.
[[nodiscard]] Box3d cut_by(const Box3d& box, std::span<const Vec4d> planes);

// The most that the matrix lengthens any vector: its largest singular value.
[[nodiscard]] double greatest_stretch(const Mat3d& matrix);

}  // namespace halation
