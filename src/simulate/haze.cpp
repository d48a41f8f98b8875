#include "simulate/haze.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>

#include "simulate/fluid/layout.h"

namespace halation::simulate {

using fluid::block_side, fluid::cell_of, fluid::cells_in_block, fluid::Int3, fluid::key_of;

bool is_sound(const Haze& haze) {
    const auto is_near = [](const Int3& place) { return length(Vec3f(place)) < fluid::farthest_cell; };
    return haze.values.size() == haze.places.size() * cells_in_block &&
           std::ranges::all_of(haze.places, is_near) &&
           std::ranges::all_of(haze.values, [](float value) { return value >= 0 && std::isfinite(value); });
}

Haze haze_between(const Haze& from, const Haze& to, float share) {
    Haze blend{from.origin, from.cell};
    std::ranges::set_union(from.places, to.places, std::back_inserter(blend.places), {}, key_of, key_of);
    blend.values.resize(blend.places.size() * cells_in_block);
    for (const auto& [haze, weight] : {std::pair{&from, 1 - share}, std::pair{&to, share}}) {
        for (size_t block = 0, next = 0; block < blend.places.size() && next < haze->places.size(); ++block) {
            if (blend.places[block] != haze->places[next]) continue;
            const float* values = &haze->values[next++ * cells_in_block];
            for (int i = 0; i < cells_in_block; ++i)
                blend.values[block * cells_in_block + i] += weight * values[i];
        }
    }
    return blend;
}

HazeBox box_of(const Haze& haze) {
    constexpr float faintest_seen = 4e-3f;
    const auto cell_at = [&](size_t i) {
        return haze.places[i / cells_in_block] * block_side + cell_of(int(i % cells_in_block));
    };
    Int3 first(INT32_MAX), last(INT32_MIN);
    for (size_t i = 0; i < haze.values.size(); ++i) {
        if (haze.values[i] > faintest_seen) first = min(first, cell_at(i)), last = max(last, cell_at(i));
    }
    if (first.x > last.x) return {};
    const Int3 size = last - first + 1;
    if (double(size.x) * size.y * size.z > 1 << 28 || std::max({size.x, size.y, size.z}) > 4096) {
        throw Error(fmt::format(
            "the smoke spans {} x {} x {} cells, which is too many to draw; raise its cell or its fade",
            size.x, size.y, size.z));
    }
    VoxelGrid grid{{size.x, size.y, size.z}, 1, std::vector<float>(size_t(size.x) * size.y * size.z)};
    for (size_t i = 0; i < haze.values.size(); ++i) {
        const Int3 cell = cell_at(i) - first;
        if (haze.values[i] > faintest_seen)
            grid.values[(size_t(cell.z) * size.y + cell.y) * size.x + cell.x] =
                haze.values[i] - faintest_seen;
    }
    return {{haze.origin + Vec3f(first) * haze.cell, haze.origin + Vec3f(last + 1) * haze.cell},
            std::make_shared<VoxelGrid>(std::move(grid))};
}

Medium usual_smoke(const Matter& body, const Vec3f& color) {
    return {.density = Vec3f(float(5 / fluid::width_of(body))), .color = color};
}

}  // namespace halation::simulate
