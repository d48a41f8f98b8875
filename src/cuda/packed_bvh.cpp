#include "cuda/packed_bvh.h"

#include <array>
#include <cmath>

#include "core/parallel.h"
#include "stage/strands.h"
#include "trace/assembly.h"
#include "trace/bvh_build.h"
#include "trace/field_tree.h"

namespace halation {
namespace {

using Slots = std::array<const BinaryBvh::Node*, PackedNode::width>;  // Spare ones are null.

// Gives the best of the pairs that are left, again and again, a child to the slot whose corner it lies
// towards.
Slots arrange_children(const BinaryBvh& bvh, const BinaryBvh::Node& parent) {
    Slots children{}, slots{};
    const int count = gather_children(bvh, parent, children);
    float fits[PackedNode::width][PackedNode::width];
    for (int child = 0; child < count; ++child) {
        const Vec3f offset = children[child]->box.center() - parent.box.center();
        for (int slot = 0; slot < PackedNode::width; ++slot)
            fits[child][slot] = dot(offset, Vec3f(slot & 1, slot >> 1 & 1, slot >> 2) - 0.5f);
    }
    for (int placed = 0; placed < count; ++placed) {
        int best_child = -1, best_slot = 0;
        for (int child = 0; child < count; ++child) {
            for (int slot = 0; children[child] && slot < PackedNode::width; ++slot) {
                if (!slots[slot] && (best_child < 0 || fits[child][slot] > fits[best_child][best_slot]))
                    best_child = child, best_slot = slot;
            }
        }
        std::swap(slots[best_slot], children[best_child]);
    }
    return slots;
}

// Each box grows to the next lines of the grid.
PackedNode quantize(const BinaryBvh& bvh, const Box3f& box, const Slots& slots) {
    PackedNode node{.origin = box.min};
    for (int axis = 0; axis < 3; ++axis) {
        const double origin = box.min[axis];
        const int exponent = std::ilogb(std::max((box.max[axis] - origin) / 255, 1e-30)) + 1;
        node.exponents |= uint32_t(exponent + 127) << 8 * axis;
        const double per_step = std::ldexp(1.0, -exponent);
        for (int slot = 0; slot < PackedNode::width; ++slot) {
            if (!slots[slot]) continue;
            const Box3f& child = slots[slot]->box;
            const int shift = slot % 4 * 8;
            node.low[axis][slot / 4] |= uint32_t(std::floor((child.min[axis] - origin) * per_step)) << shift;
            node.high[axis][slot / 4] |= uint32_t(std::ceil((child.max[axis] - origin) * per_step)) << shift;
        }
    }
    for (int slot = 0; slot < PackedNode::width; ++slot) {
        if (!slots[slot]) continue;
        node.contents |= bvh.is_leaf(*slots[slot])
                             ? ((1U << slots[slot]->count) - 1) << slot * PackedNode::leaf_size
                             : 1U << (PackedNode::children_shift + slot);
    }
    return node;
}

// Appends the nodes a level at a time. Returns the indices of the items, in the order that they are to have.
std::vector<uint32_t> add_nodes(const BinaryBvh& binary, PackedBvh& bvh) {
    std::vector<uint32_t> order;
    for (std::vector level{binary.nodes.data()}; !level.empty();) {
        bvh.nodes.resize(bvh.nodes.size() + level.size());
        const std::span nodes = std::span(bvh.nodes).last(level.size());
        std::vector<Slots> slots(level.size());
        parallel_ranges(level.size(), 256, [&](size_t begin, size_t end) {
            for (size_t i = begin; i < end; ++i) {
                if (level[i]->count == 0) continue;  // The root of nothing.
                slots[i] = arrange_children(binary, *level[i]);
                nodes[i] = quantize(binary, level[i]->box, slots[i]);
            }
        });
        level.clear();
        for (size_t i = 0; i < nodes.size(); ++i) {
            nodes[i].first_child = int32_t(bvh.nodes.size() + level.size());
            nodes[i].first_item = int32_t(bvh.items.size() + order.size());
            for (const BinaryBvh::Node* child : slots[i]) {
                if (child && !binary.is_leaf(*child)) level.push_back(child);
                for (uint32_t k = 0; child && binary.is_leaf(*child) && k < child->count; ++k)
                    order.push_back(binary.items[child->first + k].index);
            }
        }
    }
    return order;
}

PackedItem triangle_item(const Soup& soup, size_t triangle) {
    const Facet facet = make_facet(soup.corners(triangle));
    return {{{facet.corner, facet.normal.x}, {facet.edge_u, facet.normal.y}, {facet.edge_v, facet.normal.z}},
            facet.size,
            soup.sources[triangle].instance,
            soup.sources[triangle].triangle,
            PackedItem::Kind::triangle};
}

struct BoxedItem {
    Box3f box;
    PackedItem item;
};

struct PackedTree {
    int32_t root;
    Box3f bounds;
};

PackedTree add_tree(const Soup& soup, std::span<const BoxedItem> others, PackedBvh& bvh) {
    const size_t triangles = soup.triangles.size();
    Buffer<BvhItem> boxes(triangles + others.size());
    parallel_ranges(boxes.size(), 1 << 14, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i)
            boxes[i] = {i < triangles ? box_around(soup.corners(i)) : others[i - triangles].box, uint32_t(i)};
    });
    const BinaryBvh binary = build_binary_bvh(std::move(boxes), PackedNode::leaf_size, Accel::bvh);
    const PackedTree tree{int32_t(bvh.nodes.size()), binary.nodes[0].box};
    const std::vector<uint32_t> order = add_nodes(binary, bvh);
    bvh.items.resize(bvh.items.size() + order.size());
    const std::span items = std::span(bvh.items).last(order.size());
    parallel_ranges(order.size(), 1 << 12, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i)
            items[i] =
                order[i] < triangles ? triangle_item(soup, order[i]) : others[order[i] - triangles].item;
    });
    return tree;
}

void add_fibres(const Stage& stage, int32_t instance, std::vector<BoxedItem>& items) {
    const PlacedStrands placed(stage, instance);
    for (int32_t i = 0; i < placed.own.segment_count; ++i) {
        const auto [a, b] = placed.ends(i);
        items.push_back(
            {placed.box(i),
             {{a, b - a}, 0, instance, -1 - (placed.own.first_segment + i), PackedItem::Kind::fibre}});
    }
}

}  // namespace

PackedBvh pack_bvh(const Stage& stage, std::span<const int32_t> instances) {
    std::vector<int32_t> meshed;
    std::vector<BoxedItem> others;
    for (const int32_t instance : instances) {
        const StageMaterial& material = stage.material_of(instance);
        if (material.on_field) {
            others.push_back(
                {box_around_field(stage, instance), {.instance = instance, .kind = PackedItem::Kind::field}});
        } else if (material.on_strands) {
            add_fibres(stage, instance, others);
        } else {
            meshed.push_back(instance);
        }
    }
    const Assembly assembly = assemble(stage, meshed);
    PackedBvh bvh;
    std::vector<PackedTree> originals;
    originals.reserve(assembly.originals.size());
    for (const Soup& original : assembly.originals) originals.push_back(add_tree(original, {}, bvh));
    for (const Copy& copy : assembly.copies) {
        const auto& [root, bounds] = originals[copy.original];
        const glm::mat3x4 rows = transpose(copy.to_original);
        others.push_back({box_around(stage, copy, bounds),
                          {{rows[0], rows[1], rows[2]}, 0, copy.instance, root, PackedItem::Kind::copy}});
    }
    bvh.root = add_tree(assembly.flat, others, bvh).root;
    return bvh;
}

}  // namespace halation
