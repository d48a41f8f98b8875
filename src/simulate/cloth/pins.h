#pragma once

#include "simulate/cloth/braces.h"
#include "simulate/cloth/patches.h"

namespace halation::simulate::cloth {

// The points that are held. One that follows a rigid body pulls on it, and any other has no inverse mass.
class Pins {
public:
    explicit Pins(const World& world) : world_(world) {}

    // Refuses the body if it is pinned to another that is not rigid.
    void add(const Piece& piece, Points& points);
    // Sets them on their ways for a stride. Returns the greatest change of one's speed, in spacings a second.
    [[nodiscard]] float follow(const Stride& stride, Points& points, Braces& braces) const;

private:
    struct Pinned {
        Held held;
        float spacing;
        std::optional<uint32_t> load;  // The obstacle, if it is a rigid body.
    };

    const World& world_;
    std::vector<Pinned> pins_;
};

}  // namespace halation::simulate::cloth
