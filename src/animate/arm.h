#pragma once

#include <halation/animation.h>

namespace halation {

// A hinge at the origin of a space of its own, which it turns.
struct Link {
    Mat4d to_previous;  // To the previous link's space, or the world's.
    Vec3d axis;         // Of unit length.
    double min, max;
};

struct Arm {
    std::vector<Link> links;  // At least one.
    Vec3d tip;                // In the last link's space.
};

// The links' angles that bring the tip nearest to `target`.
[[nodiscard]] std::vector<double> solve(const Arm& arm, const Vec3d& target, IkMethod method);

}  // namespace halation
