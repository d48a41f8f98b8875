#pragma once

#include "simulate/fluid/parcels.h"

namespace halation::simulate {
class Obstacles;
}

namespace halation::simulate::fluid {

struct Scale;

// One substep of particles among the obstacles. The grid knows those only roughly, so each particle is kept
// out by their exact faces. It asks for them only when it has used up its clearance.
struct Course {
    struct Outlook {
        bool is_near;    // Whether any obstacle can be met.
        float approach;  // How far one may come.
    };

    [[nodiscard]] Outlook outlook(const Bucket& bucket, float longest_step) const;
    // Moves one particle, and renews its clearance.
    void steer(Bucket& bucket, size_t i, Vec3f step, float approach) const;

    const Obstacles& obstacles;
    const Scale& scale;
    float seconds;
    Vec3f wind;
    float kept = 1;  // The share of its speed through the air that drag leaves a particle.
};

}  // namespace halation::simulate::fluid
