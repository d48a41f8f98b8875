#pragma once

#include <halation/mesh.h>

#include <optional>
#include <span>
#include <vector>

namespace halation::simulate::rigid {

// All that lies within `radius` of a convex core. The core is the hull of some points, or a frustum.
// So a sphere is one point, and a capsule two.
struct Convex {
    // The affine image of a cone or a cylinder around Y, from -1 to 1.
    struct Frustum {
        Mat3d axes;
        Vec3d center;
        double bottom, top;  // Radii.
    };

    std::vector<Vec3d> points;
    std::optional<Frustum> frustum;
    double radius = 0;

    // The core's farthest point along a direction.
    [[nodiscard]] Vec3d support(const Vec3d& direction) const;
    // Points of the core, among which are the corners of whatever faces that way.
    [[nodiscard]] std::vector<Vec3d> corners(const Vec3d& direction) const;
    [[nodiscard]] Vec3d middle() const;
    [[nodiscard]] Box3d bounds() const;
    // Whether its nearest point glides over it as it turns.
    [[nodiscard]] bool rolls() const { return frustum || points.size() <= 2; }
};

// A convex piece in the simulation's space.
struct Placed {
    const Convex* convex;
    Mat3d axes;  // A rotation, times a scale.
    Vec3d origin;
    double radius;

    [[nodiscard]] Vec3d place(const Vec3d& point) const { return origin + axes * point; }
    [[nodiscard]] Vec3d support(const Vec3d& direction) const {
        return place(convex->support(direction * axes));
    }
};

// How two pieces face each other.
struct Facing {
    Vec3d normal;      // From b to a.
    Vec3d on_a, on_b;  // On their cores.
    double gap;        // Between their surfaces, along the normal. Negative if they overlap.
};

[[nodiscard]] Facing facing_along(const Placed& a, const Placed& b, const Vec3d& normal);
// Along the normal that gives the widest gap, which may be near `hint`. `size` is about that of the smaller
// one.
[[nodiscard]] std::optional<Facing> facing(const Placed& a, const Placed& b, const Vec3d& hint, double size);

struct Hull {
    std::vector<Vec3d> points;
    std::vector<Triangle> triangles;
};

[[nodiscard]] Hull hull_of(std::span<const Vec3d> points);

}  // namespace halation::simulate::rigid
