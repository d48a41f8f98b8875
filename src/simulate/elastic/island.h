#pragma once

#include "simulate/elastic/contact.h"

namespace halation::simulate::elastic {

// One implicit step of bodies that may touch each other. The unknowns are the moves of all their nodes.
class Island {
public:
    struct Reaction {
        uint32_t obstacle;
        Vec3f normal, where, impulse;
    };

    Island(const World& world, const Bdf2Step& step, std::span<SoftBody* const> bodies,
           std::span<const Contact> contacts);

    // The step ends at this share of the tick. Returns what it did to obstacles.
    [[nodiscard]] std::vector<Reaction> advance(double share_of_tick);

private:
    struct Link : Contact {
        uint32_t index, other_index;  // Of its bodies, among the island's.
    };

    [[nodiscard]] std::span<Vec4f> part(structure::Nodal& all, size_t body) const;
    [[nodiscard]] Vec3f relative(const Link& link, const structure::Nodal& moves) const;
    [[nodiscard]] Vec3f slide(const Link& link) const { return relative(link, moves_) - link.shift; }
    void apply(const Link& link, const Vec3f& force, structure::Nodal& forces) const;

    void solve();
    [[nodiscard]] bool contacts_hold() const;
    void find_residual();
    void multiply(const structure::Nodal& moves, structure::Nodal& forces) const;
    void balance();
    [[nodiscard]] std::vector<Reaction> finish();

    const World& world_;
    Bdf2Step step_;
    std::span<SoftBody* const> bodies_;
    std::vector<uint32_t> firsts_{0};  // Where each body's nodes begin.
    std::vector<Link> links_;
    std::vector<const Link*> active_;
    std::vector<float> inertias_;
    structure::Nodal moves_, residual_;
};

}  // namespace halation::simulate::elastic
