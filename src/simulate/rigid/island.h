#pragma once

#include "simulate/rigid/contacts.h"
#include "simulate/rigid/joints.h"

namespace halation::simulate::rigid {

// Bodies that are tied together by contacts and joints, and to no others.
struct Island {
    std::vector<Actor*> bodies;
    std::vector<Pair*> pairs;
    std::vector<Link*> links;
};

// Gives its bodies the velocities with which to drift through a substep.
void find_velocities(const Island& island, std::span<Actor> actors, double step, const Vec3d& gravity,
                     const Vec3d& wind);

}  // namespace halation::simulate::rigid
