#pragma once

// A BVH laid out for lanes: one ray meets all of a node's boxes, or all of a leaf's triangles, at once (Wald,
// Benthin and Boulos 2008, "Getting Rid of Packets").
#include <halation/memory.h>

#include "core/parallel.h"
#include "trace/assembly.h"
#include "trace/bvh_build.h"
#include "trace/intersect.h"

namespace halation::HALATION_TARGET {

inline constexpr int bvh_width = std::max(lane_count, 4);

// A vector for each slot of a node or leaf.
struct WideVector {
    float x[bvh_width], y[bvh_width], z[bvh_width];

    void set(int slot, const Vec3f& v) {
        x[slot] = v.x;
        y[slot] = v.y;
        z[slot] = v.z;
    }
};

// The two ways to read slots: one into each lane, or the same one into all.
struct SlotsFrom {
    int first;
    HALATION_INLINE Float operator()(const float* row) const { return load(row + first); }
};
struct OneSlot {
    int slot;
    HALATION_INLINE Float operator()(const float* row) const { return row[slot]; }
};

HALATION_INLINE Float3 read(const WideVector& v, auto slots) { return {slots(v.x), slots(v.y), slots(v.z)}; }

struct WideNode {
    WideVector sides[2];  // The low and high corners of the children's boxes. Spare slots have empty ones.
    int32_t children[bvh_width];  // A node's number, or a leaf's with its bits flipped.
};

struct WideLeaf {
    WideVector corner, edge_u, edge_v, normal;  // Spare slots have no area.
    float size[bvh_width];
    Soup::Source sources[bvh_width];
    alignas(sizeof size) int count;
    Box3f box;  // As in its parent.

    void set(int slot, const Facet& facet) {
        corner.set(slot, facet.corner);
        edge_u.set(slot, facet.edge_u);
        edge_v.set(slot, facet.edge_v);
        normal.set(slot, facet.normal);
        size[slot] = facet.size;
    }
};

HALATION_INLINE Facets read(const WideLeaf& leaf, auto slots) {
    return {read(leaf.corner, slots), read(leaf.edge_u, slots), read(leaf.edge_v, slots),
            read(leaf.normal, slots), slots(leaf.size)};
}

using WideNodes = std::vector<WideNode, PaddedAllocator<WideNode>>;  // The root comes first.

// Appends the wide nodes for the tree below `top`, and returns the number of the first. Leaves get theirs
// from number_leaf(items).
int32_t widen(const BinaryBvh& bvh, const BinaryBvh::Node& top, WideNodes& nodes, const auto& number_leaf) {
    const BinaryBvh::Node* children[bvh_width];
    const int count = gather_children(bvh, top, children);
    const auto number = int32_t(nodes.size());
    nodes.emplace_back();
    WideNode node{};
    for (int slot = 0; slot < bvh_width; ++slot) {
        const Box3f box = slot < count ? children[slot]->box : Box3f();
        node.sides[0].set(slot, box.min);
        node.sides[1].set(slot, box.max);
    }
    for (int slot = 0; slot < count; ++slot) {
        const BinaryBvh::Node& child = *children[slot];
        node.children[slot] = bvh.is_leaf(child)
                                  ? ~number_leaf(std::span(bvh.items.data() + child.first, child.count))
                                  : widen(bvh, child, nodes, number_leaf);
    }
    nodes[number] = node;
    return number;
}

struct TriangleBvh {
    WideNodes nodes;
    Buffer<WideLeaf> leaves;
    Box3f bounds;
    int depth = 0;  // The most nodes on the way to a leaf.
};

inline int depth_below(const WideNodes& nodes, int32_t node) {
    int deepest = 0;
    for (const int32_t child : nodes[node].children) {
        if (child > 0) deepest = std::max(deepest, depth_below(nodes, child));
    }
    return deepest + 1;
}

// Gives a tree its nodes and depth, and returns the items that each of its leaves is to hold.
std::vector<std::span<const BvhItem>> make_nodes(const BinaryBvh& binary, auto& tree) {
    std::vector<std::span<const BvhItem>> contents;
    widen(binary, binary.nodes[0], tree.nodes, [&](std::span<const BvhItem> content) {
        contents.push_back(content);
        return int32_t(contents.size() - 1);
    });
    tree.depth = depth_below(tree.nodes, 0);
    return contents;
}

inline TriangleBvh build_triangle_bvh(const Soup& soup, Accel split) {
    Buffer<BvhItem> items(soup.triangles.size());
    parallel_ranges(items.size(), 1 << 14, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) items[i] = {box_around(soup.corners(i)), uint32_t(i)};
    });
    const BinaryBvh binary = build_binary_bvh(std::move(items), bvh_width, split);

    TriangleBvh bvh{.bounds = binary.nodes[0].box};
    const std::vector<std::span<const BvhItem>> contents = make_nodes(binary, bvh);
    bvh.leaves = Buffer<WideLeaf>(contents.size());
    parallel_ranges(contents.size(), 1 << 10, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) {
            WideLeaf& leaf = bvh.leaves[i] = {};
            for (const BvhItem& item : contents[i]) {
                leaf.set(leaf.count, make_facet(soup.corners(item.index)));
                leaf.box.add(item.box);
                leaf.sources[leaf.count++] = soup.sources[item.index];
            }
        }
    });
    return bvh;
}

}  // namespace halation::HALATION_TARGET
