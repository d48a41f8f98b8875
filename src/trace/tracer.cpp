#include "trace/tracer.h"

#include <cmath>

#include "core/limits.h"
#include "stage/strands.h"

namespace halation {
namespace {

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

std::vector<int32_t> traced_instances(const Stage& stage) {
    std::vector<int32_t> traced;
    for (int32_t i = 0; i < int32_t(stage.instances.size()); ++i) {
        const bool is_empty = stage.mesh_of(i).triangle_count == 0 && !stage.material_of(i).on_strands;
        const bool is_ribbon = size_t(i) >= stage.fixed_instances && size_t(i) < first_pen_stroke(stage);
        if (!is_empty && !is_ribbon) traced.push_back(i);
    }
    return traced;
}

Tracer::Tracer(const Stage& stage, Accel kind, MakeBvh make_bvh, MakeFieldAccelerator make_fields,
               std::span<const uint8_t> left_out)
    : stage_(stage), opaque_(kind, make_bvh, make_fields), see_through_(kind, make_bvh, make_fields) {
    update(false, left_out);
}

void Tracer::update(bool may_split, std::span<const uint8_t> left_out) {
    std::vector<int32_t> opaque, see_through;
    for (const int32_t i : traced_instances(stage_)) {
        if (!left_out.empty() && left_out[i]) continue;
        (stage_.material_of(i).see_through ? see_through : opaque).push_back(i);
    }
    opaque_.update(stage_, opaque, may_split);
    if (!see_through.empty() || has_see_through()) see_through_.update(stage_, see_through, may_split);
}

void Tracer::closest(const Rays& rays, bool from_camera, Hit* hits) const {
    if (!has_see_through()) {
        settle(opaque_, rays, from_camera, hits);
        return;
    }
    // A ray that has just passed a decal must still find the wall under it.
    Retry all;
    for (size_t i = 0; i < rays.count; ++i)
        all.add(rays, i, rays.origins[i].w - 3 * margin(rays.origins[i], rays.origins[i].w),
                rays.directions[i].w);
    settle(opaque_, all.rays(), from_camera, hits);
    for (size_t i = 0; i < rays.count; ++i) {
        if (hits[i].instance != Hit::nothing)
            all.directions[i].w = hits[i].distance + margin(rays.origins[i], hits[i].distance);
    }
    all.hits.resize(rays.count);
    settle(see_through_, {rays.origins, all.directions.data(), rays.count}, from_camera, all.hits.data());
    for (size_t i = 0; i < rays.count; ++i) {
        if (all.hits[i].instance != Hit::nothing) hits[i] = all.hits[i];
    }
}

// Hits on backs are few, so they are simply traced again.
void Tracer::settle(const Accelerator& accelerator, const Rays& rays, bool from_camera, Hit* hits) const {
    Retry twins;
    const auto look_for_twin = [&](size_t i) {
        const Hit& hit = hits[i];
        if (hit.front != 0 || hit.instance == Hit::nothing ||
            (!from_camera && stage_.material_of(hit.instance).solid))
            return;
        const float gap = margin(rays.origins[i], hit.distance);
        twins.add(rays, i, std::max(hit.distance - gap, rays.origins[i].w), hit.distance + gap);
    };
    accelerator.closest(rays, from_camera ? Query::coherent : Query::scattered, hits);
    for (size_t i = 0; i < rays.count; ++i) look_for_twin(i);

    for (int layers = 0; !twins.indices.empty(); ++layers) {
        if (layers > limits::layers) refuse_layers();
        twins.trace(accelerator, Query::fronts_only);
        Retry culled;
        for (size_t j = 0; j < twins.indices.size(); ++j) {
            const size_t i = twins.indices[j];
            if (twins.hits[j].instance != Hit::nothing) {
                hits[i] = twins.hits[j];
            } else if (from_camera && !stage_.material_of(hits[i].instance).double_sided) {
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
