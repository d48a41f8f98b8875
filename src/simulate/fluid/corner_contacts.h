#pragma once

#include "simulate/fluid/block_cache.h"
#include "simulate/fluid/continuum.h"
#include "simulate/strays.h"
#include "simulate/world.h"

namespace halation::simulate::fluid {

// Stops the grid of the material point method at obstacles, with Coulomb's friction.
class CornerContacts {
public:
    CornerContacts(World& world, std::span<const Matter* const> bodies, const Scale& scale)
        : strays(world.obstacles), world_(world), bodies_(bodies.begin(), bodies.end()), scale_(scale) {}

    void resolve(std::span<const Bucket> buckets, double share_done, float seconds, ContinuumGrid& continuum);

    Strays strays;

private:
    struct Contact {
        int cell;
        Touch touch;
    };
    struct Survey {
        std::vector<Contact> fixed, rigid;  // The second push back, so they take turns.
        double share_done;  // When they were found. Moving ones are looked for once in a tick.
    };

    void survey(const Int3& place, Survey& found) const;
    void resolve(uint32_t block, const Contact& contact, float elapsed, const Body& body,
                 ContinuumGrid& continuum);

    World& world_;
    std::vector<const Matter*> bodies_;
    Scale scale_;
    BlockCache<Survey> cache_;
};

}  // namespace halation::simulate::fluid
