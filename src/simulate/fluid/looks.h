#pragma once

// What is drawn for a fluid's particles.
#include "simulate/fluid/scale.h"
#include "simulate/look.h"
#include "simulate/world.h"

namespace halation::simulate::fluid {

// A smooth, closed surface, which meets the walls and the obstacles that never move.
[[nodiscard]] Look surface_look(const World& world, const Scale& scale, uint32_t material);

// Balls whose radius is in cells, for about `count` particles. Of very many, those deep inside are left out.
[[nodiscard]] Look grain_look(const Scale& scale, float radius, uint32_t material, size_t count);

}  // namespace halation::simulate::fluid
