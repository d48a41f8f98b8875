#pragma once

#include <halation/math.h>
#include <halation/mesh.h>

#include <span>
#include <utility>
#include <vector>

// Bézier curves and patches of any degree. Bad arguments throw std::invalid_argument, and a mesh that would
// pass the limit on triangles throws Error.
namespace halation {

/// Runs from its first control point at t = 0 to its last at t = 1. Its degree is one less than their number.
struct BezierCurve {
    std::vector<Vec3d> points;  ///< At least one.
};

/// The point at `t`, by repeated interpolation.
[[nodiscard]] Vec3d de_casteljau(const BezierCurve& curve, double t);

/// The weight of each control point at `t`: for point i, C(degree, i) t^i (1 - t)^(degree - i).
[[nodiscard]] std::vector<double> bernstein_weights(size_t degree, double t);

/// The point at `t` again, as the sum of the control points so weighted.
[[nodiscard]] Vec3d bernstein_sum(const BezierCurve& curve, double t);

/// The velocity, which is a curve of one degree less.
[[nodiscard]] BezierCurve derivative(const BezierCurve& curve);

/// The parts before and after `t`.
[[nodiscard]] std::pair<BezierCurve, BezierCurve> split(const BezierCurve& curve, double t);

/// From the start to `t`, to about 10 digits.
[[nodiscard]] double arc_length(const BezierCurve& curve, double t = 1);

/// The `t` at which the curve has run for `length`, or its nearer end.
[[nodiscard]] double parameter_at_length(const BezierCurve& curve, double length);

/// Curves end to end, each starting where the last one ended.
struct BezierChain {
    std::vector<BezierCurve> segments;  ///< At least one.
};

/// Segments of one degree that share their ends: 4, 7, 10... points for cubics.
[[nodiscard]] BezierChain bezier_chain(std::span<const Vec3d> points, size_t degree = 3);

[[nodiscard]] double arc_length(const BezierChain& chain);

/// The point so far along the chain, or its nearer end. Even steps of `length` move at an even speed.
[[nodiscard]] Vec3d point_at_length(const BezierChain& chain, double length);

struct TubeOptions {
    /// One radius, or several that are spread evenly from start to end. One of 0 draws the tube to a point.
    std::vector<double> radii{0.05};
    int sides = 24;  ///< Around the tube; at least 3.
    int steps = 32;  ///< Along each segment; at least 1.
};

/// A closed mesh around the chain, which does not twist. It has flat caps, unless the chain ends where it
/// began. U runs along it, in proportion to length, and V around it.
[[nodiscard]] Mesh tube(const BezierChain& chain, const TubeOptions& options = {});

/// A surface whose front is the side from which U turns counter-clockwise to V.
struct BezierPatch {
    size_t degree_u = 3, degree_v = 3;  ///< At least 1.
    std::vector<Vec3d> points;          ///< `degree_v` + 1 rows, each of `degree_u` + 1 points along U.
};

[[nodiscard]] Vec3d point_at(const BezierPatch& patch, const Vec2d& uv);

/// Of unit length. Where an edge has shrunk to a point, it is the limit from inside; zero if there is none.
[[nodiscard]] Vec3d normal_at(const BezierPatch& patch, const Vec2d& uv);

/// Cuts each patch into `steps` by `steps` quads, with normals, and (u, 1 - v) as UVs. Patches that share
/// an edge's control points, in either order, get exactly the same positions along it, so no crack opens.
[[nodiscard]] Mesh tessellate(std::span<const BezierPatch> patches, int steps = 16);

}  // namespace halation
