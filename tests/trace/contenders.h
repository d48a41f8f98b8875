#pragma once

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <numeric>

#include "render/kernels.h"
#include "support/scenes.h"
#include "trace/accelerator.h"
#include "trace/packed_contender.h"

namespace halation {

inline constexpr float infinity = std::numeric_limits<float>::infinity();

struct Contender {
    std::string name;
    Accel kind;
    MakeBvh make_bvh = nullptr;

    [[nodiscard]] std::unique_ptr<Accelerator> build(const Stage& stage,
                                                     std::span<const int32_t> instances) const {
        return make_accelerator(kind, stage, instances, make_bvh);
    }
};

inline void PrintTo(const Contender& contender, std::ostream* out) { *out << contender.name; }

// Those that can share a mesh among its instances. The BVHs come once for each instruction set.
inline std::vector<Contender> instancing_contenders() {
    std::vector<Contender> all{{"embree", Accel::embree, make_packed}, {"packed", Accel::bvh, make_packed}};
    for (const auto& [name, kernels] : instruction_sets<Kernels>()) {
        all.push_back({fmt::format("bvh_{}", name), Accel::bvh, kernels->make_bvh});
        all.push_back({fmt::format("bvh_median_{}", name), Accel::bvh_median, kernels->make_bvh});
    }
    return all;
}

inline std::vector<Contender> all_contenders() {
    std::vector<Contender> all = instancing_contenders();
    all.insert(all.end(),
               {{"kd", Accel::kd}, {"bsp", Accel::bsp}, {"octree", Accel::octree}, {"grid", Accel::grid}});
    return all;
}

inline Stage stage_of(const Scene& scene) {
    std::vector<std::string> warnings;
    return prepare(scene, rest_pose(scene), {}, Glass::traced, warnings);
}

inline std::vector<int32_t> all_instances(const Stage& stage) {
    std::vector<int32_t> instances(stage.instances.size());
    std::iota(instances.begin(), instances.end(), 0);
    return instances;
}

// Columns are corners, in the stage's space and in their stored order.
inline Mat3d corners_of(const Stage& stage, int32_t instance, int32_t triangle) {
    const StageMesh& mesh = stage.meshes.meshes[stage.instances[instance].mesh];
    Mat3d corners;
    for (int i = 0; i < 3; ++i) {
        const Vec3f stored = stage.meshes.position(mesh, int32_t(stage.meshes.triangles[triangle][i]));
        corners[i] = to_stage(stage.instances[instance]) * Vec4d(stored, 1);
    }
    return corners;
}

struct RayList {
    std::vector<Vec4f> origins, directions;

    void add(const Vec3d& origin, const Vec3d& direction, double near = 0, double far = infinity) {
        origins.emplace_back(origin, near);
        directions.emplace_back(normalize(direction), far);
    }
    [[nodiscard]] size_t size() const { return origins.size(); }

    [[nodiscard]] std::vector<Hit> closest(const Accelerator& accelerator, Query query) const {
        std::vector<Hit> hits(size(), {.instance = -7});
        accelerator.closest({origins.data(), directions.data(), size()}, query, hits.data());
        return hits;
    }
    [[nodiscard]] std::vector<uint8_t> blocked(const Accelerator& accelerator) const {
        std::vector<uint8_t> blocked(size(), 7);
        accelerator.blocked({origins.data(), directions.data(), size()}, blocked.data());
        return blocked;
    }
};

}  // namespace halation
