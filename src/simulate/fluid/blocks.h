#pragma once

// The sparse grid under all three fluid solvers: cubes of 8 x 8 x 8 cells, only where the fluid is.
// Lengths here are in cells. Cell (0, 0, 0) reaches from 0 to 1, and owns its low faces and its low corner.
#include <halation/math.h>

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/buffer.h"

namespace halation::simulate::fluid {

using Int3 = glm::ivec3;

inline constexpr int block_side = 8, cells_in_block = block_side * block_side * block_side;

// These two count within a block.
[[nodiscard]] constexpr int index_of(const Int3& cell) { return cell.x + (cell.y << 3) + (cell.z << 6); }
[[nodiscard]] constexpr Int3 cell_of(int index) { return {index & 7, index >> 3 & 7, index >> 6}; }

// Blocks are in the order of this.
[[nodiscard]] constexpr uint64_t key_of(const Int3& place) {
    constexpr int half = 1 << 19;
    return uint64_t(place.x + half) | uint64_t(place.y + half) << 20 | uint64_t(place.z + half) << 40;
}

// Adds the places of the blocks that hold the cells from `first` to `last`.
void add_places(const Int3& first, const Int3& last, std::vector<Int3>& places);

// Block 0 is the void: it stands for every block that is not there, so stencils need no tests.
class BlockGrid {
public:
    using Around = std::array<uint32_t, 27>;  // X changes fastest, and the block itself is in the middle.

    // Places may repeat. Returns whether they are others than before.
    bool assign(std::vector<Int3> places);

    [[nodiscard]] uint32_t size() const { return places_.size(); }  // With the void.
    [[nodiscard]] std::span<const Int3> places() const { return std::span(places_).subspan(1); }
    [[nodiscard]] const Int3& place(uint32_t block) const { return places_[block]; }
    [[nodiscard]] const Around& around(uint32_t block) const { return around_[block]; }
    [[nodiscard]] uint32_t find(const Int3& place) const;

    // Where fields keep a cell, which may be up to a block's side outside `block`.
    [[nodiscard]] size_t locate(uint32_t block, const Int3& cell) const {
        const Int3 way = (cell >> 3) + 1;
        return size_t(around_[block][way.x + 3 * way.y + 9 * way.z]) * cells_in_block + index_of(cell & 7);
    }
    [[nodiscard]] size_t locate(const Int3& cell) const { return locate(find(cell >> 3), cell & 7); }

    // All but the void, on many threads.
    void for_each(const std::function<void(uint32_t block)>& visit) const;

private:
    std::vector<Int3> places_{Int3(0)};
    std::vector<Around> around_{Around{}};
};

// A value for each cell of a grid.
class Cells {
public:
    // Only the void gets a value.
    void fit(const BlockGrid& grid, float of_void = 0);
    void fill(const BlockGrid& grid, float value);
    // Keeps the values of the blocks that both have. New ones are as the void is.
    void carry_over(const BlockGrid& from, const BlockGrid& to);

    [[nodiscard]] float* block(uint32_t index) { return &(*this)[size_t(index) * cells_in_block]; }
    [[nodiscard]] const float* block(uint32_t index) const {
        return &(*this)[size_t(index) * cells_in_block];
    }
    [[nodiscard]] float& operator[](size_t cell) { return values_[margin + cell]; }
    [[nodiscard]] const float& operator[](size_t cell) const { return values_[margin + cell]; }

private:
    static constexpr size_t margin = 64;  // Lanes that a stencil discards may lie so far beyond either end.

    Buffer<float> values_;
};

// A component on each of a cell's low faces, or all three at its middle or its corner.
using Vectors = std::array<Cells, 3>;

}  // namespace halation::simulate::fluid
