#include "stage/light_tree.h"

#include <algorithm>
#include <cmath>

namespace halation {
namespace {

using Group = std::span<LightNode>;

constexpr size_t root_width = 48;
constexpr int max_depth = (31 - LightData::root_bits) / 2;

// A group's cost is its power times its size: how badly a single point stands in for it.
struct GroupExtent {
    Box3f box;
    double power = 0;

    void add(const LightNode& leaf) {
        box.add({leaf.center - leaf.radius, leaf.center + leaf.radius});
        power += std::abs(leaf.power);
    }
    [[nodiscard]] double cost() const { return power * length(Vec3d(box.size())); }
};

GroupExtent extent_of(Group group) {
    GroupExtent extent;
    for (const LightNode& leaf : group) extent.add(leaf);
    return extent;
}

// Reorders a group of two or more along its longest side, and returns where to cut it.
size_t split(Group group, bool evenly) {
    const Vec3f size = extent_of(group).box.size();
    const int axis = size.x > std::max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
    const auto position = [axis](const LightNode& leaf) { return leaf.center[axis]; };
    size_t cut = group.size() / 2;
    if (evenly) {
        std::ranges::nth_element(group, group.begin() + ptrdiff_t(cut), {}, position);
        return cut;
    }
    std::ranges::sort(group, {}, position);
    std::vector<double> costs(group.size());
    GroupExtent before, after;
    for (size_t i = 1; i < group.size(); ++i) {
        before.add(group[i - 1]);
        after.add(group[group.size() - i]);
        costs[i] += before.cost();
        costs[group.size() - i] += after.cost();
    }
    for (size_t i = 1; i < group.size(); ++i) cut = costs[i] < 0.999 * costs[cut] ? i : cut;
    return cut;
}

// Cuts a group into `width` parts, or single leaves. `evenly` halves the largest each time, not the
// costliest.
std::vector<Group> divide(Group group, size_t width, bool evenly) {
    const auto urgency = [&](Group part) {
        return part.size() < 2 ? -1 : evenly ? double(part.size()) : extent_of(part).cost();
    };
    std::vector<Group> parts{group};
    std::vector<double> urgencies{urgency(group)};
    while (parts.size() < std::min(width, group.size())) {
        const size_t worst = std::ranges::max_element(urgencies) - urgencies.begin();
        const size_t cut = split(parts[worst], evenly);
        parts.push_back(parts[worst].subspan(cut));
        parts[worst] = parts[worst].first(cut);
        urgencies.push_back(urgency(parts.back()));
        urgencies[worst] = urgency(parts[worst]);
    }
    return parts;
}

LightNode summarize(Group group) {
    if (group.size() == 1) return group.front();
    const GroupExtent extent = extent_of(group);
    const bool one_sided = std::ranges::all_of(group, [](const LightNode& leaf) { return leaf.power < 0; });
    const auto aligned = [&](const LightNode& leaf) {
        return one_sided || dot(leaf.axis, group.front().axis) >= 0 ? leaf.axis : -leaf.axis;
    };
    Vec3d center(0), axis(0);
    for (const LightNode& leaf : group) {
        center += Vec3d(leaf.center) * (std::abs(leaf.power) / extent.power);
        axis += Vec3d(aligned(leaf));
    }
    if (length(axis) > 0) axis = normalize(axis);
    float radius = 0, disagreement = 0;
    for (const LightNode& leaf : group) {
        radius = std::max(radius, distance(leaf.center, Vec3f(center)) + leaf.radius);
        disagreement = std::max(disagreement, distance(aligned(leaf), Vec3f(axis)));
    }
    return {center, radius, axis * std::max(1.0 - disagreement, 0.0),
            float(one_sided ? -extent.power : extent.power)};
}

struct Builder {
    std::span<Emitter> emitters;
    std::vector<LightNode>& nodes;

    // Makes nodes for the parts, and all below them. The next `shift` bits of a trail say which part.
    int32_t add(const std::vector<Group>& parts, int32_t trail, int shift, int depth) {
        const auto first = int32_t(nodes.size());
        nodes.resize(first + std::max<size_t>(parts.size(), 4));
        for (int32_t i = 0; i < int32_t(parts.size()); ++i) {
            LightNode node = summarize(parts[i]);
            if (parts[i].size() == 1) {
                emitters[~node.link].trail = trail | i << shift;
            } else {
                // Lanes go down together, so the deepest leaf sets the pace: only the top level may be
                // uneven.
                const bool evenly = depth > 0 || parts[i].size() > size_t{1} << 2 * (max_depth - 4);
                node.link = add(divide(parts[i], 4, evenly), trail | i << shift,
                                LightData::root_bits + 2 * depth, depth + 1);
            }
            nodes[first + i] = node;
        }
        return first;
    }
};

}  // namespace

int build_light_tree(std::vector<LightNode> leaves, std::span<Emitter> emitters,
                     std::vector<LightNode>& nodes) {
    if (leaves.empty()) return 0;
    const std::vector<Group> parts = divide(leaves, root_width, leaves.size() > 100'000);
    Builder{emitters, nodes}.add(parts, 0, 0, 0);
    return int(parts.size());
}

}  // namespace halation
