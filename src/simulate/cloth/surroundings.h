#pragma once

#include "simulate/cloth/braces.h"
#include "simulate/cloth/patches.h"

namespace halation::simulate::cloth {

// Turns the obstacles near the points into constraints for a stride.
class Surroundings {
public:
    // Refuses a body that starts inside an obstacle, unless it is pinned in there.
    Surroundings(const Obstacles& obstacles, std::span<const Piece> pieces, size_t point_count);

    // What was found out about the obstacles serves until it is forgotten, or a point has moved on.
    void forget();
    // Returns the greatest speed at which a point will strike one, in spacings a second.
    [[nodiscard]] float survey(const Patches& patches, const Points& points, const Stride& stride,
                               float obstacle_speed, Braces& braces);
    [[nodiscard]] std::span<const Plane::Batch> planes(size_t block) const { return blocks_[block].planes; }

private:
    struct Sighting {
        Vec3f from;
        float time = -1, reach = 0;
        Touches touches;
    };
    struct Block {
        std::vector<Sighting> sightings;  // Empty until one is needed.
        std::vector<Plane::Batch> planes;
        std::vector<Brace> braces;
        float jolt = 0;
    };
    struct Survey;

    void check_start(const Piece& piece);

    const Obstacles& obstacles_;
    std::span<const Piece> pieces_;
    std::vector<Block> blocks_;
    // For each point, the obstacle in which it is embedded, if any.
    std::vector<uint32_t> ignored_;
};

}  // namespace halation::simulate::cloth
