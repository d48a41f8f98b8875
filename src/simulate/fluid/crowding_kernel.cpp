#include <utility>

#include "simulate/fluid/crowding.h"
#include "simulate/fluid/transfer.h"

namespace halation::HALATION_TARGET {
namespace {

using simulate::fluid::Crowding, simulate::fluid::FineBlock;

// The way from a corner to a particle is an affine function, which is 0 at the particle.
void crowd_to_grid(Bucket& bucket, Crowding& crowding) {
    Tile tile(crowding.grid, bucket);
    tile.clear();
    each_particle(bucket, [&](const ParticleLanes& particles) {
        const Affine4 carried{{0.f, 0.f, 0.f, 1.f},
                              {{-1.f, 0.f, 0.f, 0.f}, {0.f, -1.f, 0.f, 0.f}, {0.f, 0.f, -1.f, 0.f}}};
        scatter<Layout::corners>(particles.vector(channel::position), carried, particles.count, tile,
                                 nullptr);
    });
    tile.add_to(crowding.offsets, crowding.weight);
}

void find_extreme(Crowding& crowding, int reach, bool is_greatest) {
    crowding.extreme.fit(crowding.grid), crowding.scratch.fit(crowding.grid);
    for (int pass = 0; pass < 3 * reach; ++pass) {
        const Cells& from = pass == 0 ? crowding.weight : crowding.extreme;
        each_site(crowding.grid, [&](const Site& at) {
            const Float3 row{at.beside(from, pass % 3, -1), at(from), at.beside(from, pass % 3, 1)};
            at.put(crowding.scratch, is_greatest ? largest(row) : smallest(row));
        });
        std::swap(crowding.extreme, crowding.scratch);
    }
}

// The weight's slope is 4 times the weighted sum of the ways to the corners.
void refine_crowd(const Crowding& crowding, uint32_t block, const Int3& first, FineBlock& fine) {
    Tile tile(crowding.grid, block, first, first + 3), extremes(crowding.grid, block, first, first + 3);
    tile.read(crowding.offsets, crowding.weight), extremes.read(crowding.offsets, crowding.extreme);
    each_site(crowding.grid, block, [&](const Site& at) {
        const Float3 position = cells_in_lanes(at) * 0.5f + splat(Vec3f(first) + 0.25f);
        const auto [sum, slopes] = gather<Layout::corners>(tile, position);
        const Float3 way =
            (xyz(sum) + Float3{slopes[0].w, slopes[1].w, slopes[2].w} * 0.25f) * (1.f / max(sum.w, 1e-12f));
        store(way.x, &fine.to_mean[0][at.first]), store(way.y, &fine.to_mean[1][at.first]);
        store(way.z, &fine.to_mean[2][at.first]), store(sum.w, &fine.weight[at.first]);
        store(gather<Layout::corners>(extremes, position).value.w, &fine.extreme[at.first]);
    });
}

}  // namespace

extern constinit const simulate::fluid::CrowdingKernels crowding_kernels{crowd_to_grid, find_extreme,
                                                                         refine_crowd};

}  // namespace halation::HALATION_TARGET
