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
    // `area` is the contact's, along the impulse, times the share of the tick that it lasted.
    void add(uint32_t obstacle, const Vec3d& where, const Vec3d& impulse, const Vec3d& area);
    // At the end of a tick.
    void deliver(Obstacles& obstacles, double density, const Vec3d& gravity);

    void transfer(Archive& archive) { archive(of_obstacle_); }

private:
    struct Push {
        Vec3d impulse{0}, moment{0};
    };
    struct Account {
        Push due, eased;
        double area = 0;
        Vec3d net_area{0};  // For a body that floats, it points up and is that of its waterline.
    };

    std::vector<Account> of_obstacle_;
};

}  // namespace halation::simulate::fluid
