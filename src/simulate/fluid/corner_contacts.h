#pragma once

#include "simulate/fluid/block_cache.h"
#include "simulate/fluid/continuum.h"
#include "simulate/fluid/reactions.h"
#include "simulate/world.h"

namespace halation::simulate::fluid {

// Stops the grid of the material point method at obstacles, with Coulomb's friction.
class CornerContacts {
public:
    CornerContacts(World& world, std::span<const Matter* const> bodies, const Scale& scale)
        : world_(world), bodies_(bodies.begin(), bodies.end()), scale_(scale) {}

    void resolve(std::span<const Bucket> buckets, double share_done, float seconds, ContinuumGrid& continuum,
                 Reactions& reactions);

private:
    struct Contact {
        int cell;
        Touch touch;
    };
    struct Survey {
        std::vector<Contact> contacts;
        double share_done;  // When they were found. Moving obstacles are looked for once in a tick.
    };
    struct Knock {
        uint32_t obstacle;
        Vec3f where, impulse;
    };

    void resolve(uint32_t block, const Survey& survey, double share_done, const Body& body,
                 ContinuumGrid& continuum, std::vector<Knock>& knocks) const;

    World& world_;
    std::vector<const Matter*> bodies_;
    Scale scale_;
    BlockCache<Survey> cache_;
};

}  // namespace halation::simulate::fluid
