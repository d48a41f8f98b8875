#pragma once

#include "simulate/archive.h"
#include "simulate/obstacles.h"

namespace halation::simulate::fluid {

// What a liquid does to rigid bodies. They feel it a tick late, and the fluid pushes back against any change
// in their speed with the mass that it has to move. If that is more than their own, each answer would
// overshoot the last (Causin, Gerbeau and Nobile 2005, "Added-Mass Effect in the Design of Partitioned
// Algorithms for Fluid-Structure Problems"). So the force is eased in, by the body's share of the two masses.
class Reactions {
public:
    // `area` is that of the contact, times the share of the tick that it lasted.
    void add(uint32_t obstacle, const Vec3d& where, const Vec3d& impulse, double area);
    // At the end of a tick.
    void deliver(Obstacles& obstacles, double density);

    void transfer(Archive& archive) { archive(of_obstacle_); }

private:
    struct Push {
        Vec3d impulse{0}, moment{0};
    };
    struct Account {
        Push due, eased;
        double area = 0;
    };

    std::vector<Account> of_obstacle_;
};

}  // namespace halation::simulate::fluid
