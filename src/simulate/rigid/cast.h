#pragma once

#include <set>

#include "simulate/rigid/contacts.h"
#include "simulate/rigid/joints.h"
#include "simulate/world.h"

namespace halation::simulate::rigid {

// Who takes part, and who is near whom.
class Cast {
public:
    // Refuses a body whose settings make no sense, or which starts inside something.
    Cast(World& world, std::span<const Matter* const> matters);
    Cast(const Cast&) = delete;
    Cast& operator=(const Cast&) = delete;

    // Sets all that are not bodies on their ways through this tick.
    void follow_scenery();
    // Those that may meet in a substep, without contacts, in the order of their indices.
    [[nodiscard]] std::vector<Pair> near_pairs(double step);

    [[nodiscard]] std::span<Actor> bodies() { return std::span(actors).first(body_count_); }
    [[nodiscard]] std::span<Actor> others() { return std::span(actors).subspan(body_count_); }

    std::vector<Actor> actors;  // The bodies, the scenery, the walls, and the ends of joints.
    std::vector<Link> links;

private:
    void add_body(const Matter& matter);
    void add_scenery(Obstacle& obstacle);
    void add_walls(const Box3d& walls);
    void add_link(uint32_t body, const body::Joint& joint);
    void add_pairs_of(uint32_t a, std::span<const Box3f> boxes, const BoxTree& body_tree,
                      std::vector<Pair>& pairs) const;
    void check_start();

    World& world_;
    size_t body_count_;
    Colliders colliders_;
    std::set<std::pair<uint32_t, uint32_t>> ghosts_;  // Pairs that do not collide, both ways round.
    // Of the scenery and the walls: at time 0, and all through this tick.
    std::vector<Box3d> first_boxes_;
    std::vector<Box3f> swept_boxes_;
    BoxTree scenery_tree_;
};

}  // namespace halation::simulate::rigid
