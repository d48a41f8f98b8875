#pragma once

#include <functional>

#include "animate/state.h"

namespace halation::simulate {

// From a body's points to what is drawn for it, in the simulation's space. It depends on nothing else.
using Look = std::function<Standin(std::span<const Vec3f> points)>;

// Each vertex of the meshes in turn is a weighted sum of equally many points, which `Influence::joint` names.
// Normals follow the faces, and creases stay.
[[nodiscard]] Look skin_look(std::vector<Mesh> meshes, std::vector<Influence> influences);

// A copy of one ball at each point. The more there will be, the fewer faces it has.
[[nodiscard]] Look ball_look(float radius, uint32_t material, size_t count);

}  // namespace halation::simulate
