#pragma once

// The GPU's BVH and traversal as an Accelerator, so that it faces the same tests as the others.
#include "cuda/search.h"

namespace halation {

class PackedAccelerator final : public Accelerator {
public:
    PackedAccelerator(const Stage& stage, std::span<const int32_t> instances)
        : stage_(stage), bvh_(pack_bvh(stage, instances)) {}

    void closest(const Rays& rays, Query query, Hit* hits) const override {
        const auto seeking = query == Query::fronts_only ? scalar::Seeking::seen : scalar::Seeking::nearest;
        for (size_t i = 0; i < rays.count; ++i) hits[i] = find(rays, i, seeking);
    }
    void blocked(const Rays& rays, uint8_t* blocked) const override {
        for (size_t i = 0; i < rays.count; ++i)
            blocked[i] = find(rays, i, scalar::Seeking::blocker).instance != Hit::nothing;
    }

private:
    [[nodiscard]] Hit find(const Rays& rays, size_t i, scalar::Seeking seeking) const {
        scalar::Detours detours;
        scalar::Search<false> search(frame_, detours);
        const Vec4f origin = rays.origins[i], direction = rays.directions[i];
        search.begin({scalar::splat(Vec3f(origin)), scalar::splat(Vec3f(direction))}, origin.w, direction.w,
                     seeking);
        search.finish();
        return search.hit;
    }

    const Stage& stage_;
    const PackedBvh bvh_;
    // A camera's ray passes through their backs, and any other takes the nearer side.
    const std::vector<StageMaterial> materials_{stage_.materials.materials.size(),
                                                {.double_sided = false, .solid = true}};
    const DeviceFrame frame_{.stage = {.instances = stage_.instances.data(), .materials = materials_.data()},
                             .nodes = bvh_.nodes.data(),
                             .items = bvh_.items.data(),
                             .root = bvh_.root};
};

inline std::unique_ptr<Accelerator> make_packed(const Stage& stage, std::span<const int32_t> instances,
                                                Accel /*split*/) {
    return std::make_unique<PackedAccelerator>(stage, instances);
}

}  // namespace halation
