#pragma once

// A cloth or a rope as the solver sees it: points, and what ties them together.
#include "simulate/cloth/constraints.h"
#include "simulate/look.h"
#include "simulate/world.h"

namespace halation::simulate::cloth {

// A bending length is stated for the Earth, whatever the scene's gravity.
inline constexpr double standard_gravity = 9.81;
inline constexpr size_t most_points = 1 << 22;

struct Fabric {
    // For each point.
    std::vector<Vec3f> points;
    std::vector<float> masses, radii;
    std::vector<float> sails;      // The area that it turns to the air.
    std::vector<Triangle> facets;  // Nearby points that span its surface. A rope's last two are the same.

    std::vector<Triangle> triangles;
    std::vector<Stick> sticks;
    std::vector<Hinge> hinges;
    std::vector<Joint> joints;
    std::vector<Held> held;

    float mass = 0;
    float spacing = 0;  // Of neighbouring points.
    float size = 0;     // A cloth's width, or a rope's length.
    float bending = 0;  // Its bending length.
    Look look;

    // As in body::Cloth.
    float air = 0, gusts = 0;
    bool self_collision = true;
    std::optional<int> substeps;
};

// Of a cloth or a rope. Refuses the body if its settings or its shape make no sense.
[[nodiscard]] Fabric fabric_of(const Matter& body, const World& world);

[[nodiscard]] Fabric weave_cloth(const Matter& body, const body::Cloth& settings, const World& world);
[[nodiscard]] Fabric lay_rope(const Matter& body, const body::Rope& settings, const World& world);

}  // namespace halation::simulate::cloth
