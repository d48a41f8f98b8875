#pragma once

#include <halation/math.h>

#include <span>
#include <vector>

namespace halation {

// A disc for each point of a cloud.
struct Splats {
    std::vector<float> radii;
    std::vector<Vec3f>
        normals;  // Of either sign; zero where the cloud is no surface. Empty unless asked for.
};

// Discs just large enough to close the surface that the points were taken from, however its density varies.
// Stray points get discs of the usual size. If all the points are at one place, the radii are 0.
[[nodiscard]] Splats size_splats(std::span<const Vec3f> positions, bool find_normals);

// A box that holds a cloud but for its strays, which lie several times its size away from nearly all the
// rest.
[[nodiscard]] Box3f bounds_without_strays(std::span<const Vec3f> positions);

}  // namespace halation
