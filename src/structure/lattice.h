#pragma once

#include <halation/math.h>

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace halation::structure {

using Place = glm::ivec3;

[[nodiscard]] inline Place corner_offset(int corner) { return {corner & 1, corner >> 1 & 1, corner >> 2}; }

// The places in a box, numbered with X changing fastest.
struct Extent {
    Place size{0};

    [[nodiscard]] size_t count() const { return size_t(size.x) * size.y * size.z; }
    [[nodiscard]] size_t index(const Place& at) const {
        return (size_t(at.z) * size.y + at.y) * size.x + at.x;
    }
    [[nodiscard]] Place place(size_t i) const {
        return Place(i % size.x, i / size.x % size.y, i / size.x / size.y);
    }
    [[nodiscard]] bool holds(const Place& at) const {
        return at.x >= 0 && at.y >= 0 && at.z >= 0 && at.x < size.x && at.y < size.y && at.z < size.z;
    }
};

// Some of the cells of a box, and the nodes at their corners. Both are numbered with the longest axis
// changing slowest, which keeps neighbours' numbers close.
class Lattice {
public:
    static constexpr uint32_t none = UINT32_MAX;
    static constexpr size_t batch = 16;  // Cells; a whole number of vectors for any instruction set.

    // Those that are not 0 in `chosen`, or all if that is empty. A `flat` one has one layer of nodes.
    Lattice(const Extent& box, bool flat, std::span<const float> chosen = {});

    [[nodiscard]] uint32_t cell_at(const Place& at) const { return cell_at_[extent.index(at)]; }
    [[nodiscard]] uint32_t node_at(const Place& at) const { return node_at_[node_extent.index(at)]; }
    [[nodiscard]] uint32_t corner(size_t cell, int number) const { return corners[number * padded + cell]; }

    // Calls work(begin, end) on runs of whole batches, in parallel. Runs that share a node never overlap in
    // time, and come in the same order at any thread count.
    void for_each_run(const std::function<void(size_t, size_t)>& work) const;

    Extent extent, node_extent;
    bool planar;
    std::vector<Place> cells, nodes;
    size_t padded = 0;             // The last cell is repeated to fill its batch.
    std::vector<int32_t> corners;  // The first corner of every cell, then the second, and so on.

private:
    void cut_into_runs();

    std::vector<uint32_t> cell_at_, node_at_;
    std::vector<size_t> run_starts_{0};
};

}  // namespace halation::structure
