#include "raster/bins.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <optional>

#include "core/parallel.h"

namespace halation {
namespace {

constexpr size_t min_clusters_per_share = 2048;
constexpr size_t max_shares = 256;

// Where a box may show, if anywhere. In clip space it is a centre plus or minus three half edges.
std::optional<Outline> outline(const glm::mat4& to_clip, const Vec3f& center, const Vec3f& half_size,
                               const Vec2f& picture, float far_depth) {
    const Vec4f middle = to_clip * Vec4f(center, 1);
    const Vec4f a = to_clip[0] * half_size.x, b = to_clip[1] * half_size.y, c = to_clip[2] * half_size.z;
    const float least_w = middle.w - (std::abs(a.w) + std::abs(b.w) + std::abs(c.w));
    // How far the box strays from each plane (x, y or depth) = slope * w.
    const auto spread = [&](const Vec4f& slope) {
        return abs(a - slope * a.w) + abs(b - slope * b.w) + abs(c - slope * c.w);
    };

    Vec4f low(0, 0, far_depth, 0), high(picture, 1, 0);
    if (least_w < 0.75f * middle.w ||
        middle.w <= 0) {  // Close to the plane of the eye, an outline says little.
        const Vec4f inside =
            min(middle - low * middle.w + spread(low), high * middle.w - middle + spread(high));
        if (!(inside.x >= 0 && inside.y >= 0 && inside.z >= 0)) return std::nullopt;
    }
    if (least_w > 1e-3f * std::abs(middle.w)) {
        const Vec4f projected = middle / middle.w;
        // The margins cover rounding and snapping.
        const Vec4f reach = spread(projected) / least_w + Vec4f(0.05f, 0.05f, 1e-5f * projected.z, 0);
        low = max(low, projected - reach);
        high = min(high, projected + reach);
        if (!(low.x < high.x && low.y < high.y && low.z <= high.z)) return std::nullopt;
    }
    return Outline{{int16_t(low.x), int16_t(low.y), int16_t(std::min(high.x, picture.x - 1)),
                    int16_t(std::min(high.y, picture.y - 1))},
                   high.z};
}

template <class Visit>
void for_each_tile(const Rectangle& rectangle, const TileGrid& grid, const Visit& visit) {
    const int bits = grid.side_bits, columns = grid.columns();
    for (int row = rectangle.top >> bits; row <= rectangle.bottom >> bits; ++row) {
        for (int column = rectangle.left >> bits; column <= rectangle.right >> bits; ++column)
            visit(row * columns + column);
    }
}

// A counting sort of the draws by tile.
void bin(const std::vector<Draw>& draws, const TileGrid& grid, std::vector<uint32_t>& starts,
         std::vector<uint32_t>& binned) {
    starts.assign(grid.count() + 1, 0);
    for (const Draw& draw : draws) for_each_tile(draw.rectangle, grid, [&](int tile) { ++starts[tile]; });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    binned.resize(starts.back());
    for (auto i = uint32_t(draws.size()); i-- > 0;) {
        for_each_tile(draws[i].rectangle, grid, [&](int tile) { binned[--starts[tile]] = i; });
    }
}

// A small picture gets smaller tiles, or most threads would have none: a tiny one always, and one of much
// geometry while few of its draws would be drawn twice. The choice must not depend on the number of threads.
TileGrid grid_for(const View& view, const auto& shares) {
    TileGrid grid{view.width, view.height};
    if (grid.count() >= 32) return grid;
    if (grid.count() < 4) --grid.side_bits;
    size_t count = 0, sides = 0;
    for (const auto& share : shares) {
        count += share.draws.size();
        for (const Draw& draw : share.draws) {
            const auto [left, top, right, bottom] = draw.rectangle;
            sides += std::max(right - left, bottom - top);
        }
    }
    while (grid.side() > 32 && grid.count() < 32 && count > size_t{256} * grid.count() &&
           8 * sides < count * grid.side())
        --grid.side_bits;
    return grid;
}

}  // namespace

std::optional<Outline> outline_of(const Stage& stage, const StageInstance& instance, const View& view) {
    const Box3f& bounds = stage.meshes.meshes[instance.mesh].bounds;
    return outline(stage_to_clip(view) * to_stage(instance), bounds.center(), bounds.size() / 2.f,
                   {view.width, view.height}, float(far_depth(view)));
}

Bins::Bins(const Stage& stage, const Clusters& clusters, const View& view, std::span<const uint8_t> left_out)
    : stage_(stage), to_clip_(stage.instances.size()) {
    // All instances' clusters, counted one after another, are cut into equal shares.
    std::vector<size_t> firsts(stage.instances.size() + 1);
    for (size_t i = 0; i < stage.instances.size(); ++i)
        firsts[i + 1] = firsts[i] + (left_out.empty() || !left_out[i]
                                         ? clusters.of_mesh[stage.instances[i].mesh].clusters.size()
                                         : 0);
    const size_t share_size = std::max(min_clusters_per_share, firsts.back() / max_shares + 1);
    shares_.resize((firsts.back() + share_size - 1) / share_size);

    const Mat4d camera = stage_to_clip(view);
    const Vec2f picture(view.width, view.height);
    const auto far = float(far_depth(view));
    parallel_ranges(firsts.back(), share_size, [&](size_t begin, size_t end) {
        Share& share = shares_[begin / share_size];
        share.draws.reserve(std::min(end - begin, min_clusters_per_share));
        for (size_t i = std::ranges::upper_bound(firsts, begin) - firsts.begin() - 1; firsts[i] < end; ++i) {
            if (firsts[i] == firsts[i + 1]) continue;
            const StageInstance& instance = stage.instances[i];
            const glm::mat4 to_clip = camera * to_stage(instance), rows = transpose(to_clip);
            if (firsts[i] >= begin) to_clip_[i] = {rows[0], rows[1], rows[2], rows[3]};
            const Box3f& bounds = stage.meshes.meshes[instance.mesh].bounds;

            if (!outline(to_clip, bounds.center(), bounds.size() / 2.f, picture, far)) continue;

            for (size_t j = std::max(begin, firsts[i]); j < std::min(end, firsts[i + 1]); ++j) {
                const Cluster& cluster = clusters.of_mesh[instance.mesh].clusters[j - firsts[i]];
                if (const auto seen = outline(to_clip, cluster.center, cluster.half_size, picture, far)) {
                    share.draws.push_back({int32_t(i), cluster.first_triangle, instance.material,
                                           seen->nearest_depth, &cluster, seen->rectangle});
                }
            }
        }
    });
    grid_ = grid_for(view, shares_);
    parallel_for(shares_.size(),
                 [&](size_t i) { bin(shares_[i].draws, grid_, shares_[i].tile_starts, shares_[i].binned); });
}

void Bins::sorted_draws(int tile, std::vector<Draw>& draws) const {
    std::vector<const Draw*> found;
    for (const Share& share : shares_) {
        for (uint32_t i = share.tile_starts[tile]; i < share.tile_starts[tile + 1]; ++i)
            found.push_back(&share.draws[share.binned[i]]);
    }
    // Depths lie between 0 and 1, so their bits are in the same order, and leave the top two free.
    std::vector<uint64_t> keys(found.size());
    for (size_t i = 0; i < found.size(); ++i) {
        const uint64_t farness =
            std::bit_cast<uint32_t>(1.f) - std::bit_cast<uint32_t>(found[i]->nearest_depth);
        keys[i] =
            uint64_t(stage_.materials.materials[found[i]->material].alpha_mode) << 62 | farness << 32 | i;
    }
    std::ranges::sort(keys);
    draws.clear();
    for (const uint64_t key : keys) draws.push_back(*found[uint32_t(key)]);
}

}  // namespace halation
