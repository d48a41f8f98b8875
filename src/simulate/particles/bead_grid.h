#pragma once

#include "geometry/buckets.h"
#include "simulate/particles/kernels.h"

namespace halation::simulate {

// Finds the beads that are within `skin` of touching, in time that is linear in their number. Space is cut
// into cells, which share a table of buckets.
class BeadGrid {
public:
    // Those with a radius of 0 are padding.
    BeadGrid(std::span<const Vec4f> beads, float largest_radius, float skin);

    // Lists anew the neighbours of the beads from `begin` up to `end`. Pairs that stay keep their shear.
    void relink(size_t begin, size_t end, Links<NeighborRow>& links) const;

private:
    [[nodiscard]] uint32_t bucket_of(const Vec3f& point) const;
    void add_neighbors(size_t bead, std::vector<int32_t>& list, size_t& size) const;

    std::span<const Vec4f> beads_;
    float skin_, cells_per_metre_;
    uint32_t size_, y_stride_, z_stride_;
    Buckets<int32_t> buckets_;
    const ParticleKernels& kernels_ = fastest_particle_kernels();
};

}  // namespace halation::simulate
