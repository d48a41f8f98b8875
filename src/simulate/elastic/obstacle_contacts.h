#pragma once

#include "simulate/elastic/contact.h"

namespace halation::simulate {

// Finds elastic bodies' contacts with the scenery, the walls and rigid bodies.
class ObstacleContacts {
public:
    explicit ObstacleContacts(const Obstacles& obstacles);

    // Refuses a body that starts in one.
    void check_outside(const SoftBody& body) const;
    void begin_tick();
    // Adds those that may matter in a step that starts where the obstacles are now.
    void find(SoftBody& body, const Bdf2Step& step, std::vector<Contact>& contacts) const;

private:
    struct Mover {
        Box3d first, swept;
        float speed = 0;  // Of its fastest part, in this tick.
        float mass = 0;   // Only a rigid body has one.
    };

    void soften_for_rigid_bodies(const Bdf2Step& step, std::span<Contact> contacts) const;

    const Obstacles& obstacles_;
    std::vector<Mover> movers_;
};

}  // namespace halation::simulate
