#pragma once

// Form factors in closed form, for when nothing is in the way.
#include <halation/math.h>

#include <algorithm>
#include <array>
#include <span>

namespace halation {

// Of a flat, convex polygon, counter-clockwise from its front.
using Outline = std::span<const Vec3d>;

// Of what leaves a point with a unit normal, the share that reaches the polygon's front. A polygon of
// radiosity B gives the point B times this as irradiance. What is below the point's horizon does not count.
[[nodiscard]] double form_factor(const Vec3d& point, const Vec3d& normal, Outline to);

// A F, which is the same in both directions, between the fronts of two triangles or quadrilaterals. They may
// touch or cross. F is good to 1e-7.
[[nodiscard]] double exchange_area(Outline a, Outline b);

// A flat, convex quadrilateral. A triangle has its last corner twice.
struct Quad {
    std::array<Vec3d, 4> corners;
    Vec3d normal;  // Of unit length.
    Vec3d center;
    double radius;  // No corner is further from the centre.
    double area;

    Quad() = default;
    Quad(const std::array<Vec3d, 4>& points, const Vec3d& front);

    [[nodiscard]] double height_of(const Vec3d& point) const { return dot(point - center, normal); }
    // The same, seen from behind.
    [[nodiscard]] Quad turned() const { return {{corners[1], corners[0], corners[3], corners[2]}, -normal}; }
};

// Calls visit(quad) for each of the quadrilaterals that a polygon with this normal falls into.
template <class Visit>
void for_each_quad(Outline polygon, const Vec3d& normal, const Visit& visit) {
    for (size_t i = 1; i + 1 < polygon.size(); i += 2) {
        const Quad quad(
            {polygon[0], polygon[i], polygon[i + 1], polygon[std::min(i + 2, polygon.size() - 1)]}, normal);
        if (quad.area > 0) visit(quad);
    }
}

// The part of a polygon of up to eight corners on the side of a plane that `normal` points to. Corners within
// `slack` of the plane count as lying in it. It is empty unless some corner is further in front than that.
class ClippedOutline {
public:
    ClippedOutline() = default;
    ClippedOutline(Outline polygon, const Vec3d& on_plane, const Vec3d& normal, double slack = 0);

    [[nodiscard]] Outline outline() const { return {corners_.data(), size_}; }

private:
    std::array<Vec3d, 16> corners_;
    size_t size_ = 0;
};

// As above, if each is wholly in front of the other.
[[nodiscard]] double exchange_area(const Quad& a, const Quad& b);

}  // namespace halation
