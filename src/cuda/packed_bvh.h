#pragma once

// A BVH for threads that each follow one ray, and wait mostly for memory. A node holds eight boxes in 80
// bytes (after Ylitie, Karras and Laine 2017, "Efficient Incoherent Ray Traversal on GPUs Through Compressed
// Wide BVHs").
#include <span>

#include "stage/stage.h"

namespace halation {

// Bit a of a slot's number says that its box lies towards the high end of axis a. So a ray that takes the
// slots in the order of `slot ^ its signs` takes them roughly nearest first, and sorts nothing.
struct alignas(16) PackedNode {
    static constexpr int width = 8, leaf_size = 3;
    static constexpr int children_shift = width * leaf_size;
    static constexpr uint32_t item_bits = (1U << children_shift) - 1;

    Vec3f origin;
    uint32_t exponents;  // A byte for each axis: that of the float that is one step of its grid.
    // Three bits for each slot's items, and above those, one for each slot that holds a node. The items lie
    // side by side in the order of their bits, and so do the nodes.
    uint32_t contents;
    int32_t first_child, first_item, unused;
    uint32_t low[3][2], high[3][2];  // For each axis, a byte for each slot: steps from the origin.
};

struct alignas(16) PackedItem {
    enum class Kind : int32_t {
        triangle,  // `quads` has a Facet's corner and edges, with its normal in their w.
        copy,      // It has the rows of Copy::to_original, and `index` is the original's root.
        fibre,     // It has a segment's first end, and the change to its second.
        field
    };

    Vec4f quads[3];
    float size;               // A Facet's.
    int32_t instance, index;  // As in a Hit.
    Kind kind;
};

struct PackedBvh {
    std::vector<PackedNode> nodes;
    std::vector<PackedItem> items;
    int32_t root = 0;
};

// Throws Error if the instances are too large to trace.
[[nodiscard]] PackedBvh pack_bvh(const Stage& stage, std::span<const int32_t> instances);

}  // namespace halation
