#pragma once

#include "simulate/elastic/contact.h"
#include "simulate/strays.h"

namespace halation::simulate::elastic {

// Finds elastic bodies' contacts with the scenery, the walls and rigid bodies.
class ObstacleContacts {
public:
    ObstacleContacts(const Obstacles& obstacles, const Strays& strays)
        : obstacles_(obstacles), strays_(strays) {}

    // Refuses a body that starts in one.
    void check_outside(const SoftBody& body) const;
    // Adds those that may matter in a step that starts where the obstacles are now.
    void find(SoftBody& body, const Bdf2Step& step, std::vector<Contact>& contacts) const;

private:
    void soften_for_rigid_bodies(const Bdf2Step& step, std::span<Contact> contacts) const;

    const Obstacles& obstacles_;
    const Strays& strays_;
};

}  // namespace halation::simulate::elastic
