#pragma once

// Where things lie and when they meet, in closed form. Times count from now, and may be negative.
#include <halation/geometry.h>

#include <cmath>
#include <optional>

namespace halation {

/// 1 in front of the plane, -1 behind it, and 0 within `tolerance` of it.
[[nodiscard]] inline int side_of(const Plane& plane, const Vec3d& point, double tolerance = 0) {
    const double height = signed_distance(plane, point);
    return int(height > tolerance) - int(height < -tolerance);
}

struct MovingSphere {
    Vec3d center{0};
    Vec3d velocity{0};  ///< It is constant.
    double radius = 0;
};

struct Approach {
    double time = 0;
    double gap = 0;  ///< Between their surfaces then. Negative if they overlap.
};

/// When two spheres pass closest. If they keep their distance, that is now.
[[nodiscard]] inline Approach closest_approach(const MovingSphere& a, const MovingSphere& b) {
    const Vec3d p = a.center - b.center, v = a.velocity - b.velocity;
    const double time = dot(v, v) > 0 ? -dot(p, v) / dot(v, v) : 0;
    return {time, length(p + time * v) - a.radius - b.radius};
}

struct Encounter {
    double touch = 0, part = 0;
};

/// When two spheres first touch, and when they would part again; nothing if they miss. Those that overlap and
/// keep their distance get infinite times.
[[nodiscard]] inline std::optional<Encounter> encounter(const MovingSphere& a, const MovingSphere& b) {
    const auto [time, gap] = closest_approach(a, b);
    if (gap > 0) return std::nullopt;
    // Half of the chord, by Pythagoras. The quadratic's discriminant would lose its digits far away.
    const double half_chord = std::sqrt(-gap * (2 * (a.radius + b.radius) + gap));
    const double speed = distance(a.velocity, b.velocity);
    const double half_time = speed > 0 ? half_chord / speed : std::numeric_limits<double>::infinity();
    return Encounter{time - half_time, time + half_time};
}

}  // namespace halation
