#include "trace/field_tree.h"

#include <halation/transform.h>

#include <algorithm>
#include <array>
#include <bit>
#include <tuple>

namespace halation {

Box3f box_around_field(const Stage& stage, int32_t instance) {
    const Box3f& own = stage.fields.compiled[stage.fields.placements[instance].field].nodes[0].box;
    const Box3d box = transform_box(to_stage(stage.instances[instance]), {own.min, own.max});
    const double pad = 1e-4 * length(box.size()) + 1e-6 * length(box.center());
    return {box.min - pad, box.max + pad};
}

FieldTree::FieldTree(const Stage& stage, std::span<const int32_t> members)
    : instances(members.begin(), members.end()) {
    const std::vector<FieldPlacement>& placements = stage.fields.placements;
    const auto place_of = [&](int32_t i) {
        return std::pair(placements[i].field, std::bit_cast<std::array<float, 12>>(placements[i].to_field));
    };
    std::ranges::sort(instances, {},
                      [&](int32_t i) { return std::tuple(place_of(i), placements[i].part, i); });
    for (int32_t i = 0; i < std::ssize(instances); ++i) {
        if (i == 0 || place_of(instances[i]) != place_of(instances[i - 1]))
            solids.push_back({placements[instances[i]].field, i, i});
        ++solids.back().end;
        parts.push_back(placements[instances[i]].part);
    }

    Buffer<BvhItem> items(solids.size());
    for (uint32_t i = 0; i < solids.size(); ++i)
        items[i] = {box_around_field(stage, instances[solids[i].begin]), i};
    bvh = build_binary_bvh(std::move(items), 1, Accel::bvh);
}

int32_t FieldTree::instance_of(const Solid& solid, uint32_t part) const {
    const auto end = parts.begin() + solid.end,
               found = std::lower_bound(parts.begin() + solid.begin, end, part);
    return found != end && *found == part ? instances[found - parts.begin()] : Hit::nothing;
}

}  // namespace halation
