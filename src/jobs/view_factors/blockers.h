#pragma once

// What may stand between two quads (Haines and Wallace 1991, "Shaft Culling for Efficient Ray-Traced
// Radiosity").
#include "jobs/view_factors/pieces.h"

namespace halation::factors {

struct Blocker {
    Quad quad;
    double slack;
    std::array<Vec3d, 4> inwards;  // From the edge that starts at each corner; zero if it has no length.
    Box3d box;
};

// All the lines from one quad to another.
struct Shaft {
    enum class State : uint8_t {
        clear,
        hidden,    // By one blocker alone.
        screened,  // Only by `blockers`, if at all.
        crowded,   // By more than those.
    };

    State state = State::clear;
    std::array<const Blocker*, 24> blockers;
    size_t count = 0;
};

// Those with pieces on both sides of them. The others, such as a room's walls, hide nothing but the sky.
[[nodiscard]] std::vector<Piece> dividing(std::span<const Piece> pieces);

class BlockerTree {
public:
    explicit BlockerTree(std::span<const Piece> pieces);

    // Each quad is wholly in front of the other, to within `slack`.
    [[nodiscard]] Shaft shaft_between(const Quad& a, const Quad& b, double slack) const;

private:
    // They are stored depth first, so that a search needs no stack.
    struct Branch {
        Box3d box;
        uint32_t after;  // The next that is not below this one. A leaf has none below it.
        uint32_t first_blocker;
    };

    void add_branch(size_t begin, size_t end);

    std::vector<Blocker> blockers_;
    std::vector<Branch> branches_;
};

}  // namespace halation::factors
