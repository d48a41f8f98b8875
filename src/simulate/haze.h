#pragma once

#include <halation/medium.h>

#include "simulate/matter.h"

namespace halation::simulate {

// Smoke's density in some blocks of a fluid's grid. It is 0 in the others.
struct Haze {
    Vec3f origin{0};
    float cell = 0;                       // 0 if the body is not smoke.
    std::vector<glm::ivec3> places = {};  // In the grid's order.
    std::vector<float> values = {};
};

// Whether it can be trusted to be drawn.
[[nodiscard]] bool is_sound(const Haze& haze);

[[nodiscard]] Haze haze_between(const Haze& from, const Haze& to, float share);

struct HazeBox {
    Box3d bounds;  // Empty if there is nothing to see.
    std::shared_ptr<const VoxelGrid> grid;
};

// The box around all that can be seen of it.
[[nodiscard]] HazeBox box_of(const Haze& haze);

// If a body's material has no medium: one of its colour, through which its source can hardly be seen.
[[nodiscard]] Medium usual_smoke(const Matter& body, const Vec3f& color);

}  // namespace halation::simulate
