#pragma once

#include "simulate/elastic/contact.h"

namespace halation::simulate::elastic {

// Finds elastic bodies' contacts with the scenery, the walls and rigid bodies.
class ObstacleContacts {
public:
    explicit ObstacleContacts(const Obstacles& obstacles) : obstacles_(obstacles) {}

    // Refuses a body that starts in one.
    void check_outside(const SoftBody& body) const;
    // Adds those that may matter in a step that starts where the obstacles are now.
    void find(SoftBody& body, const Bdf2Step& step, std::vector<Contact>& contacts) const;

private:
    void soften_for_rigid_bodies(const Bdf2Step& step, std::span<Contact> contacts) const;

    const Obstacles& obstacles_;
};

}  // namespace halation::simulate::elastic
