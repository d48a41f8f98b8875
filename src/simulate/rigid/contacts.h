#pragma once

#include "simulate/rigid/actor.h"

namespace halation::simulate::rigid {

// Solid things stop this share of their size apart, where their nearest points still give a normal.
inline constexpr double resting_gap = 1e-4;

// A place where two actors touch, or soon may.
struct Contact {
    // Turned back to time 0: on their cores, from their centres; and from b to a, turning with b.
    Vec3d on_a, on_b, normal;
    double radius_a, radius_b;
    Vec3d creep;  // The velocity of a bending surface.
    uint32_t piece_a, piece_b;
    // In the last substep.
    double force = 0;
    Vec3d friction{0}, rolling{0};
};

// Two actors that are near each other. `a` is a body, and the smaller.
struct Pair {
    // Where a lay, as b saw it, when their contacts were found.
    struct Survey {
        Vec3d place{0};
        Quat turn{1, 0, 0, 0};
        double reach = -1;  // No contact that was nearer is missing.
        double leeway = 0;  // How far a may move before they are stale.
    };

    uint32_t a = 0, b = 0;
    Survey survey;
    std::vector<Contact> contacts;
};

// A plane that one piece of an actor rests on. It cannot meet what lies behind that, such as the edge of a
// floor's next triangle or tile.
struct Footing {
    uint32_t piece;
    Vec3d normal;  // Towards the actor.
    double gap = 0;
};

struct Footings {
    std::span<const Footing> of_a, of_b;
};

// Finds their contacts for a substep, unless those that they have will do. `tick_left` is a share.
void update_contacts(Pair& pair, const Actor& a, const Actor& b, const Footings& footings, double step,
                     double tick_left);

// Whether a body meets a larger one's own triangles, rather than its convex pieces.
[[nodiscard]] inline bool meets_triangles(const Actor& a, const Actor& b) {
    return a.collider->coarse.size() == 1 && b.collider->fine.size() > 0;
}

// How deep two actors' pieces are in each other at most.
[[nodiscard]] double overlap_of(const Actor& a, const Actor& b);

}  // namespace halation::simulate::rigid
