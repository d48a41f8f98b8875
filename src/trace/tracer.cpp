#include "trace/tracer.h"

#include <cmath>

namespace halation {
namespace {

float margin(const Vec4f& origin, float distance) {
    return Tracer::coincidence * (distance + std::abs(origin.x) + std::abs(origin.y) + std::abs(origin.z));
}

// Some of a batch's rays, between new limits.
struct Retry {
    std::vector<size_t> indices;
    std::vector<Vec4f> origins, directions;
    std::vector<Hit> hits;

    void add(const Rays& rays, size_t i, float near, float far) {
        indices.push_back(i);
        origins.emplace_back(Vec3f(rays.origins[i]), std::max(near, 0.f));
        directions.emplace_back(Vec3f(rays.directions[i]), far);
    }

    [[nodiscard]] Rays rays() const { return {origins.data(), directions.data(), indices.size()}; }

    void trace(const Accelerator& accelerator, Query query) {
        hits.resize(indices.size());
        accelerator.closest(rays(), query, hits.data());
    }
};

}  // namespace

Tracer::Tracer(const Stage& stage, Accel kind, MakeBvh make_bvh) : stage_(stage) {
    std::vector<int32_t> opaque, see_through;
    for (int32_t i = 0; i < int32_t(stage.instances.size()); ++i) {
        if (stage.meshes.meshes[stage.instances[i].mesh].triangle_count == 0) continue;
        (stage.materials.materials[stage.instances[i].material].see_through ? see_through : opaque)
            .push_back(i);
    }
    opaque_ = make_accelerator(kind, stage, opaque, make_bvh);
    if (!see_through.empty()) see_through_ = make_accelerator(kind, stage, see_through, make_bvh);
}

void Tracer::closest(const Rays& rays, bool from_camera, Hit* hits) const {
    if (!see_through_) {
        settle(*opaque_, rays, from_camera, hits);
        return;
    }
    // A ray that has just passed a decal must still find the wall under it.
    Retry all;
    for (size_t i = 0; i < rays.count; ++i)
        all.add(rays, i, rays.origins[i].w - 3 * margin(rays.origins[i], rays.origins[i].w),
                rays.directions[i].w);
    settle(*opaque_, all.rays(), from_camera, hits);
    for (size_t i = 0; i < rays.count; ++i) {
        if (hits[i].instance != Hit::nothing)
            all.directions[i].w = hits[i].distance + margin(rays.origins[i], hits[i].distance);
    }
    all.hits.resize(rays.count);
    settle(*see_through_, {rays.origins, all.directions.data(), rays.count}, from_camera, all.hits.data());
    for (size_t i = 0; i < rays.count; ++i) {
        if (all.hits[i].instance != Hit::nothing) hits[i] = all.hits[i];
    }
}

// Hits on backs are few, so they are simply traced again.
void Tracer::settle(const Accelerator& accelerator, const Rays& rays, bool from_camera, Hit* hits) const {
    const auto material_of = [&](const Hit& hit) -> const StageMaterial& {
        return stage_.materials.materials[stage_.instances[hit.instance].material];
    };
    Retry twins;
    const auto look_for_twin = [&](size_t i) {
        const Hit& hit = hits[i];
        if (hit.front != 0 || hit.instance == Hit::nothing || (!from_camera && material_of(hit).solid))
            return;
        const float gap = margin(rays.origins[i], hit.distance);
        twins.add(rays, i, std::max(hit.distance - gap, rays.origins[i].w), hit.distance + gap);
    };
    accelerator.closest(rays, from_camera ? Query::coherent : Query::scattered, hits);
    for (size_t i = 0; i < rays.count; ++i) look_for_twin(i);

    while (!twins.indices.empty()) {
        twins.trace(accelerator, Query::fronts_only);
        Retry culled;
        for (size_t j = 0; j < twins.indices.size(); ++j) {
            const size_t i = twins.indices[j];
            if (twins.hits[j].instance != Hit::nothing) {
                hits[i] = twins.hits[j];
            } else if (from_camera && !material_of(hits[i]).double_sided) {
                culled.add(rays, i, std::nextafter(twins.directions[j].w, INFINITY), rays.directions[i].w);
            }
        }
        culled.trace(accelerator, Query::coherent);
        twins = {};
        for (size_t j = 0; j < culled.indices.size(); ++j) {
            hits[culled.indices[j]] = culled.hits[j];
            look_for_twin(culled.indices[j]);
        }
    }
}

}  // namespace halation
