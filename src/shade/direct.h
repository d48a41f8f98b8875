#pragma once

// The light that hits send to the camera: their own, and what they reflect of the lights and the environment.
#include "shade/environment.h"
#include "shade/lights.h"
#include "stage/hits.h"

namespace halation::HALATION_TARGET {

// A batch of hits on its way to being lit. Each step is a short loop over the batch's vectors.
class DirectShader {
public:
    HALATION_INLINE DirectShader(const StageData& stage, const HitBatch& hits)
        : stage_(stage),
          material_(stage.materials[hits.material]),
          hits_(hits),
          count_(hits.vector_count()),
          varies_(finish_varies(material_) ? 1 : 0) {}

    // Fills one element of `radiance` for each vector of hits.
    HALATION_INLINE void shade(const RayGrid& rays, Float3* radiance) {
        find_surfaces(rays);
        finishes_.find(material_, surfaces_, count_);
        for (int i = 0; i < count_; ++i)
            radiance[i] = finishes_.at(material_.unlit ? base_color : emission, i);
        if (material_.unlit) return;
        make_bsdfs();
        for (int i = 0; i < stage_.light_count; ++i) add_light(stage_.lights[i], radiance);
        if (stage_.environment.texels) add_environment(radiance);
    }

private:
    HALATION_LOOP void find_surfaces(const RayGrid& rays) __restrict {
        PlacedTriangle loaded[HitBatch::max_vectors];
        const PlacedTriangle* triangles[HitBatch::max_vectors];
        Int last_instance = -1, last_index = -1;
        for (int i = 0, load_count = 0; i < count_; ++i) {
            const Int instance = load(&hits_.instance[i * lane_count]),
                      index = load(&hits_.triangle[i * lane_count]);
            if (!all(instance == last_instance && index == last_index))
                load_triangle(stage_, material_, instance, index, loaded[load_count++]);
            triangles[i] = &loaded[load_count - 1];
            last_instance = instance, last_index = index;
        }
        for (int i = 0; i < count_; ++i) {
            const PixelRay ray =
                camera_ray(rays, load(&hits_.x[i * lane_count]), load(&hits_.y[i * lane_count]));
            interpolate_surface(material_, *triangles[i], ray, surfaces_[i]);
        }
        for (int i = 0; i < count_; ++i) normalize_surface(surfaces_[i]);
    }

    HALATION_LOOP void make_bsdfs() __restrict {
        for (int i = 0; i < (varies_ ? count_ : 1); ++i)
            make_bsdf(stage_, material_, finishes_, i, bsdfs_[i]);
        for (int i = 0; i < count_; ++i) views_[i].cosine = cosine_to_eye(surfaces_[i]);
        complete_outlooks(stage_, material_, bsdfs_, varies_, count_, views_);
    }

    HALATION_LOOP void add_light(const StageLight& light, Float3* __restrict radiance) const {
        Outlook outlooks[HitBatch::max_vectors];
        Float cos_between[HitBatch::max_vectors], share[HitBatch::max_vectors];
        Float largest_share = 0.f;
        for (int i = 0; i < count_; ++i) {
            const auto [to_light, strength] = arrival(light, surfaces_[i].position);
            outlooks[i].cosine = saturate(dot(surfaces_[i].normal, to_light));
            cos_between[i] = dot(surfaces_[i].to_eye, to_light);
            share[i] = outlooks[i].cosine * strength;
            largest_share = max(largest_share, share[i]);
        }
        if (!any(largest_share > 0.f)) return;
        complete_outlooks(stage_, material_, bsdfs_, varies_, count_, outlooks);
        for (int i = 0; i < count_; ++i) {
            radiance[i] += evaluate(material_, bsdf(i), views_[i], outlooks[i], cos_between[i]) *
                           (splat(light.intensity) * share[i]);
        }
    }

    HALATION_LOOP void add_environment(Float3* __restrict radiance) const {
        for (int i = 0; i < count_; ++i)
            radiance[i] +=
                reflect_environment(stage_.environment, material_, surfaces_[i], bsdf(i), views_[i]);
    }

    [[nodiscard]] HALATION_INLINE const Bsdf& bsdf(int i) const { return bsdfs_[i * varies_]; }

    const StageData& stage_;
    const StageMaterial& material_;
    const HitBatch& hits_;
    const int count_;
    const int varies_;  // 0 if the first Bsdf serves the whole batch, else 1.
    Surface surfaces_[HitBatch::max_vectors];
    Finishes<HitBatch::max_vectors> finishes_;
    Bsdf bsdfs_[HitBatch::max_vectors];
    Outlook views_[HitBatch::max_vectors];
};

}  // namespace halation::HALATION_TARGET
