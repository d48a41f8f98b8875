#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/boxes.h"

namespace halation::simulate {

// A hierarchy over boxes, for questions of nearness. The accelerators of src/trace answer only for rays.
class BoxTree {
public:
    BoxTree() = default;
    explicit BoxTree(std::span<const Box3f> boxes);
    [[nodiscard]] static BoxTree over(std::span<const Vec3f> points);

    // Calls visit(item) for at least those items whose boxes matter, nearer to `point` first. If a box
    // matters, so must any around it. A visit may narrow what matters.
    void search(const Vec3f& point, const auto& matters, const auto& visit) const {
        std::array<uint32_t, 64> stack;  // NOLINT(*-member-init)
        size_t size = 0;
        if (!cells_.empty()) stack[size++] = 0;
        while (size > 0) {
            const Cell& cell = cells_[stack[--size]];
            if (!matters(cell.box)) continue;
            for (uint32_t i = 0; i < cell.count; ++i) visit(items_[cell.first + i]);
            if (cell.count > 0) continue;
            const uint32_t nearer = squared_distance(cells_[cell.first + 1].box, point) <
                                    squared_distance(cells_[cell.first].box, point);
            stack[size++] = cell.first + 1 - nearer, stack[size++] = cell.first + nearer;
        }
    }

private:
    struct Cell {
        Box3f box;
        uint32_t first, count;  // Of its items; or, with a count of 0, the first of its two halves.
    };

    std::vector<Cell> cells_;
    std::vector<uint32_t> items_;
};

}  // namespace halation::simulate
