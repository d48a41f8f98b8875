#include "trace/bvh_build.h"

#include <atomic>
#include <optional>
#include <vector>

#include "core/parallel.h"
#include "trace/facet.h"

namespace halation {
namespace {

using Items = std::span<BvhItem>;

constexpr int bin_count = 16;
constexpr size_t grain = 1 << 13;
// From here on ranges are halved, which 32 more levels are enough for.
constexpr int max_sah_depth = BinaryBvh::max_depth - 32;

struct Group {
    Box3f box;
    uint32_t count = 0;

    void add(const Group& other) {
        box.add(other.box);
        count += other.count;
    }
};

struct Halves {
    Group low, high;
};

Group group_of(Items items) {
    Group group;
    for (const BvhItem& item : items) group.add({item.box, 1});
    return group;
}

Box3f box_of_centers(Items items) {
    Box3f centers;
    for (const BvhItem& item : items) centers.add(item.box.center());
    return centers;
}

// Quickselect, which std::nth_element is, finds the median in linear time by sorting only the side of each
// pivot that holds it (Hoare 1961, "Algorithm 65: Find").
Halves split_at_median(Items items) {
    const Vec3f size = box_of_centers(items).size();
    const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    const size_t half = items.size() / 2;
    std::ranges::nth_element(items, items.begin() + half, {},
                             [&](const BvhItem& item) { return item.box.center()[axis]; });
    return {group_of(items.first(half)), group_of(items.subspan(half))};
}

// Items sorted by their centres into equal slices of a box, along each axis.
class Bins {
public:
    explicit Bins(const Box3f& centers)
        : start_(centers.min), scale_((bin_count - 0.01f) / max(centers.size(), 1e-30f)) {}

    [[nodiscard]] glm::ivec3 of(const BvhItem& item) const { return (item.box.center() - start_) * scale_; }
    [[nodiscard]] const Group& at(int axis, int bin) const { return groups_[axis][bin]; }

    void add(Items items) {
        for (const BvhItem& item : items) {
            const glm::ivec3 bin = of(item);
            for (int axis = 0; axis < 3; ++axis) groups_[axis][bin[axis]].add({item.box, 1});
        }
    }

    void add(const Bins& other) {
        for (int axis = 0; axis < 3; ++axis) {
            for (int bin = 0; bin < bin_count; ++bin) groups_[axis][bin].add(other.at(axis, bin));
        }
    }

private:
    Vec3f start_, scale_;
    Group groups_[3][bin_count];
};

Bins sort_into_bins(Items items) {
    Bins bins(box_of_centers(items));
    if (items.size() < 8 * grain) {
        bins.add(items);
        return bins;
    }
    std::vector<Bins> parts((items.size() + grain - 1) / grain, bins);
    parallel_ranges(items.size(), grain, [&](size_t begin, size_t end) {
        parts[begin / grain].add(items.subspan(begin, end - begin));
    });
    for (const Bins& part : parts) bins.add(part);
    return bins;
}

// Tries the planes between bins (Wald 2007, "On fast Construction of SAH-based Bounding Volume Hierarchies").
// There is none to choose if all centres coincide.
std::optional<Halves> split_by_area(Items items, uint32_t leaf_size) {
    const auto cost_of = [&](const Group& group) {
        const uint32_t leaves = (group.count + leaf_size - 1) / leaf_size;
        return double(half_area(group.box)) * leaves;
    };
    const Bins bins = sort_into_bins(items);
    std::optional<Halves> best;
    double best_cost = std::numeric_limits<double>::infinity();
    int best_axis = 0, best_bin = 0;
    for (int axis = 0; axis < 3; ++axis) {
        Group from[bin_count + 1], before;
        for (int bin = bin_count - 1; bin > 0; --bin) {
            from[bin] = from[bin + 1];
            from[bin].add(bins.at(axis, bin));
        }
        for (int bin = 1; bin < bin_count; ++bin) {
            before.add(bins.at(axis, bin - 1));
            if (before.count == 0 || from[bin].count == 0) continue;
            if (const double cost = cost_of(before) + cost_of(from[bin]); cost < best_cost) {
                best = {before, from[bin]};
                best_cost = cost;
                best_axis = axis;
                best_bin = bin;
            }
        }
    }
    std::ranges::partition(items, [&](const BvhItem& item) { return bins.of(item)[best_axis] < best_bin; });
    return best;
}

struct Builder {
    BinaryBvh& bvh;
    Accel split;
    std::atomic<uint32_t> node_count = 1;

    void grow(BinaryBvh::Node& node, const Group& group, uint32_t first_item, int depth) {
        node = {group.box, first_item, group.count};
        if (bvh.is_leaf(node)) return;

        const Items items(bvh.items.data() + first_item, group.count);
        std::optional<Halves> halves;
        if (split == Accel::bvh && depth < max_sah_depth) halves = split_by_area(items, bvh.leaf_size);
        if (!halves) halves = split_at_median(items);

        node.first = node_count.fetch_add(2);
        const auto grow_child = [&](size_t side) {
            if (side == 0) grow(bvh.nodes[node.first], halves->low, first_item, depth + 1);
            if (side == 1)
                grow(bvh.nodes[node.first + 1], halves->high, first_item + halves->low.count, depth + 1);
        };
        if (group.count > grain) {
            parallel_for(2, grow_child);
        } else {
            grow_child(0);
            grow_child(1);
        }
    }
};

}  // namespace

BinaryBvh build_binary_bvh(Buffer<BvhItem> items, uint32_t leaf_size, Accel split) {
    const Group all = group_of(items);
    BinaryBvh bvh{Buffer<BinaryBvh::Node>(2 * items.size() + 1), std::move(items), leaf_size};
    Builder{bvh, split}.grow(bvh.nodes[0], all, 0, 0);
    return bvh;
}

int gather_children(const BinaryBvh& bvh, const BinaryBvh::Node& top,
                    std::span<const BinaryBvh::Node*> children) {
    const auto urgency = [&](const BinaryBvh::Node* node) {
        return bvh.is_leaf(*node) ? -1 : half_area(node->box);
    };
    children[0] = &top;
    int count = 1;
    while (count < std::ssize(children)) {
        const BinaryBvh::Node*& largest = *std::ranges::max_element(children.first(count), {}, urgency);
        if (bvh.is_leaf(*largest)) break;
        children[count++] = &bvh.nodes[largest->first + 1];
        largest = &bvh.nodes[largest->first];
    }
    return count;
}

}  // namespace halation
