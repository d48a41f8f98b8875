#pragma once

#include "raster/clusters.h"

namespace halation {

// What casts shadows.
struct Casters {
    const Stage& stage;
    const Clusters& clusters;
    std::vector<uint8_t> left_out;  // For each instance.
};

// Without a painted sky around the eye and everything else, which would keep out all light.
[[nodiscard]] Casters find_casters(const Stage& stage, const Clusters& clusters, const Vec3d& eye);

// Without the small, glowing things that this light is inside. They are there to show it, not to hide it.
[[nodiscard]] Casters without_bulbs(Casters casters, const StageLight& light);

// Where they are. A wide floor is told from the rest, or it would spread texels and voxels thin.
class CasterBounds {
public:
    explicit CasterBounds(const Casters& casters);

    [[nodiscard]] bool empty() const { return all_.empty() || all_.size() == Vec3d(0); }
    // Around all that can block this light.
    [[nodiscard]] Box3d for_light(const StageLight& light) const;
    // Around the models, with only some of a floor or a backdrop.
    [[nodiscard]] Box3d for_sky() const;

private:
    Box3d all_, largest_, rest_;  // The last two make up the first.
    Box3d framed_;                // Without backdrops.
};

}  // namespace halation
