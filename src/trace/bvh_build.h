#pragma once

#include <halation/accel.h>
#include <halation/math.h>

#include "core/buffer.h"

namespace halation {

struct BvhItem {
    Box3f box;
    uint32_t index;
};

// A bounding volume hierarchy with two children to a node. The root is node 0.
struct BinaryBvh {
    static constexpr int max_depth = 72;

    struct Node {
        Box3f box;
        uint32_t first;  // A leaf's first item, or the first of two children.
        uint32_t count;  // Of all the items below.
    };

    Buffer<Node> nodes;
    Buffer<BvhItem> items;
    uint32_t leaf_size;

    [[nodiscard]] bool is_leaf(const Node& node) const { return node.count <= leaf_size; }
};

// `split` is Accel::bvh or Accel::bvh_median. Up to `leaf_size` items are taken to cost as much as one. The
// tree's shape does not depend on the thread count, though the numbers of its nodes do.
[[nodiscard]] BinaryBvh build_binary_bvh(Buffer<BvhItem> items, uint32_t leaf_size, Accel split);

// Opens the largest box below `top` until there are enough to fill a wide node. Returns how many there are.
[[nodiscard]] int gather_children(const BinaryBvh& bvh, const BinaryBvh::Node& top,
                                  std::span<const BinaryBvh::Node*> children);

}  // namespace halation
