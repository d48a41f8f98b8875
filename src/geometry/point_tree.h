#pragma once

#include <halation/math.h>

#include <array>
#include <memory>
#include <span>

#include "core/buffer.h"
#include "geometry/sites.h"

namespace halation {

// A k-d tree over distinct points. It finds neighbours for a whole leaf at once, which shares the cost of the
// search among the leaf's points.
class PointTree {
public:
    static constexpr size_t leaf_size = 32;
    static constexpr size_t most_neighbours = 256;

    struct Point {
        Vec3f position;
        uint32_t site;
    };

    struct Cell {
        Box3f bounds;
        std::span<Point> points;
        float reach = 0;  // Nearly twice the points' spacing, if they lie on a surface.
        std::unique_ptr<std::array<Cell, 2>> halves;
    };

    // A leaf's own points, and then those within its reach, or a part of that in a crowd.
    struct Neighbours {
        std::array<Vec3f, most_neighbours + leaf_size> positions;
        size_t count = 0;
    };

    explicit PointTree(const Sites& sites);

    [[nodiscard]] std::span<const Cell* const> leaves() const { return leaves_; }
    void find_neighbours(const Cell& leaf, Neighbours& neighbours) const;

private:
    Buffer<Point> points_;
    std::unique_ptr<Cell> root_;
    std::vector<const Cell*> leaves_;
};

}  // namespace halation
