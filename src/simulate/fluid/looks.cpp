#include "simulate/fluid/looks.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/parallel.h"
#include "geometry/mesher/contour.h"
#include "simulate/fluid/crowding.h"
#include "simulate/kernels.h"

namespace halation::simulate::fluid {
namespace {

constexpr float far_outside = 1, deep_inside = -0.6f;

const CrowdingKernels& crowding_kernels() { return *fastest<SimulateKernels>().crowding; }

// The grid also has the blocks in which a stencil can begin and still see a particle.
Crowding crowding_of(std::span<const Vec3f> points, const Scale& scale) {
    Parcels parcels(channel::id + 1, 1);
    std::vector<Vec3f> in_grid(points.size());
    std::ranges::transform(points, in_grid.begin(), [&](const Vec3f& point) {
        return clamp(scale.to_grid(point), -float(farthest_cell), float(farthest_cell));
    });
    parcels.add(0, in_grid, {});
    Crowding crowding;
    parcels.lay_out(crowding.grid, 2);
    crowding.weight.fill(crowding.grid, 0);
    for (Cells& offsets : crowding.offsets) offsets.fill(crowding.grid, 0);
    parcels.for_each_apart([&](Bucket& bucket) { crowding_kernels().to_grid(bucket, crowding); });
    return crowding;
}

// The two splines in turn weigh particles nearly as a Gaussian with this deviation does. Of a bulk that
// begins `distance` behind a point: the share of the weight that is there, and how far ahead its mean
// position is.
std::pair<float, float> half_space(float distance) {
    constexpr float deviation = std::numbers::sqrt2_v<float> / 2;
    const float x = std::clamp(distance, -2.f, 3.f), share = std::erfc(-x) / 2;
    return {share, deviation * 0.39894f * std::exp(-x * x) / share};
}

// How far a point is from the surface: from the particles' mean position, less a radius (Zhu and Bridson
// 2005, "Animating Sand as a Fluid"). The planes are as seen from `point` - `shift`.
float surface_distance(Vec3f to_mean, float weight, float most_weight, const Touches& planes,
                       const Vec3f& shift) {
    constexpr float overlap = 0.04f;  // Into an obstacle, so that no air is seen between the two.
    constexpr float flat_radius = 0.57f, drop_radius = 0.42f;
    if (weight < 1e-3f) return far_outside;
    float buried = -far_outside;
    for (const Touch& plane : planes) {
        // Of a sheet, the side that counts is the one on which the particles are.
        const float height = plane.distance + dot(plane.normal, shift),
                    side = height + dot(plane.normal, to_mean) < 0 && height > 0 ? -1 : 1;
        const auto [share, lead] = half_space(side * height);
        to_mean -= side * plane.normal * std::clamp(side * dot(plane.normal, to_mean), 0.f, lead);
        weight /= share, buried = std::max(buried, -side * height - overlap);
    }
    const float distance = length(to_mean) - glm::mix(drop_radius, flat_radius, std::min(weight / 3, 1.f));
    // Between two bulks the mean lies in the gap, but there the weight is much less than nearby.
    return std::min(std::max({distance, 1.2f * (0.3f - weight / most_weight), buried}), far_outside);
}

// Samples of that, twice as fine as the grid. Sample (0, 0, 0) is at (3/4, 3/4, 3/4).
class SurfaceField {
public:
    SurfaceField(const Crowding& crowding, const Obstacles& still, const Scale& scale) {
        std::vector<Int3> places;
        for (const Int3& place : crowding.grid.places())
            add_places(2 * block_side * place, 2 * block_side * place + block_side, places);
        grid_.assign(std::move(places));
        distances_.fit(grid_, far_outside);
        grid_.for_each([&](uint32_t block) { fill(crowding, still, scale, block); });
    }

    [[nodiscard]] Mesh mesh(const Scale& scale) const {
        Int3 first(INT32_MAX), last(INT32_MIN);
        for (const Int3& place : grid_.places())
            first = min(first, place * block_side), last = max(last, (place + 1) * block_side);
        mesher::SurfaceSource source;
        for (int axis = 0; axis < 3; ++axis) {
            for (int i = first[axis]; i <= last[axis]; ++i)
                source.lattice.planes[axis].push_back(scale.to_space(place_of(Int3(i)))[axis]);
        }
        source.sample = [&](const mesher::SampleWindow& window) { read(first + window.first, window); };
        std::vector<Int3> seeds;
        for (uint32_t block = 1; block < grid_.size(); ++block) {
            if (std::ranges::min(std::span(distances_.block(block), cells_in_block)) < 0)
                seeds.push_back((grid_.place(block) * block_side - first) / mesher::block_cells);
        }
        return mesher::contour(source, seeds).mesh;
    }

private:
    static Vec3f place_of(const Int3& sample) { return Vec3f(sample) / 2.f + 0.75f; }

    void fill(const Crowding& crowding, const Obstacles& still, const Scale& scale, uint32_t block) {
        constexpr float reach = 2;
        const Int3 corner = grid_.place(block) * block_side, first = (corner >> 1) & 7;
        const uint32_t coarse = crowding.grid.find(corner >> 4);
        float *distances = distances_.block(block), least = INFINITY, most = 0;
        for (int i = 0; i < 6 * 6 * 6; ++i) {
            const float weight =
                crowding.weight[crowding.grid.locate(coarse, first + Int3(i % 6, i / 6 % 6, i / 36))];
            least = std::min(least, weight), most = std::max(most, weight);
        }
        if (most == 0 || least > 6)
            return void(std::fill_n(distances, cells_in_block, most == 0 ? far_outside : deep_inside));
        FineBlock fine;  // NOLINT(*-member-init)
        crowding_kernels().refine(crowding, coarse, first, fine);
        const bool is_near = scale.near(still, place_of(corner) + 1.75f, 3 + reach, 1).count > 0;
        for (int cell = 0; cell < 64; ++cell) {  // Eight samples share their planes.
            const Int3 low = 2 * Int3(cell & 3, cell >> 2 & 3, cell >> 4);
            const bool asks = is_near && fine.weight[index_of(low)] + fine.weight[index_of(low + 1)] > 0;
            const Touches planes =
                asks ? scale.distinct_near(still, place_of(corner + low) + 0.25f, reach) : Touches{};
            for (int k = 0; k < 8; ++k) {
                const Int3 way(k & 1, k >> 1 & 1, k >> 2);
                const int i = index_of(low + way);
                distances[i] =
                    surface_distance({fine.to_mean[0][i], fine.to_mean[1][i], fine.to_mean[2][i]},
                                     fine.weight[i], fine.extreme[i], planes, Vec3f(way) / 2.f - 0.25f);
            }
        }
    }

    void read(const Int3& first, const mesher::SampleWindow& window) const {
        std::vector<Int3> places;
        const Int3 last = first + window.size - 1;
        add_places(first, last, places);
        for (const Int3& place : places) {
            const float* values = distances_.block(grid_.find(place));
            const Int3 low = max(first, place * block_side), high = min(last, place * block_side + 7);
            for (int z = low.z; z <= high.z; ++z) {
                for (int y = low.y; y <= high.y; ++y) {
                    std::copy_n(values + index_of(Int3(low.x, y, z) & 7), high.x - low.x + 1,
                                &window.row(y - first.y, z - first.z)[low.x - first.x]);
                }
            }
        }
    }

    BlockGrid grid_;
    Cells distances_;
};

// Those that are not under several layers of others.
std::vector<Vec3f> outer_points(std::span<const Vec3f> points, const Scale& scale) {
    Crowding crowding = crowding_of(points, scale);
    crowding_kernels().find_extreme(crowding, 2, false);
    std::vector<uint8_t> shows(points.size());
    parallel_ranges(points.size(), 4096, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) {
            const Vec3f corner =
                round(clamp(scale.to_grid(points[i]), -float(farthest_cell), float(farthest_cell)));
            shows[i] = uint8_t(crowding.extreme[crowding.grid.locate(corner)] < 4.5f);
        }
    });
    std::vector<Vec3f> outer;
    for (size_t i = 0; i < points.size(); ++i) {
        if (shows[i] != 0) outer.push_back(points[i]);
    }
    return outer;
}

}  // namespace

Look surface_look(const World& world, const Scale& scale, uint32_t material) {
    const auto still = std::make_shared<Obstacles>();
    still->walls = world.obstacles.walls;
    for (const Matter& matter : world.scenery) {
        if (world.is_still(matter.node)) still->all.emplace_back(matter);
    }
    still->begin_tick();
    return [still, scale, material](std::span<const Vec3f> points) {
        if (points.empty()) return Standin();
        Crowding crowding = crowding_of(points, scale);
        crowding_kernels().find_extreme(crowding, 1, true);
        Mesh mesh = SurfaceField(crowding, *still, scale).mesh(scale);
        mesh.material = material;
        return mesh.triangles.empty() ? Standin()
                                      : Standin{{{std::make_shared<Mesh>(std::move(mesh)), nullptr}}};
    };
}

Look grain_look(const Scale& scale, float radius, uint32_t material, size_t count) {
    constexpr size_t most_whole = 30'000;
    return [scale, balls = ball_look(radius * scale.cell, material, count)](std::span<const Vec3f> points) {
        return points.size() > most_whole ? balls(outer_points(points, scale)) : balls(points);
    };
}

}  // namespace halation::simulate::fluid
