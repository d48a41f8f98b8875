#pragma once

#include "shade/bsdf.h"
#include "stage/hits.h"

namespace halation::HALATION_TARGET {

// Hits on one material, on their way to being lit by any renderer. Each step is a short loop over the
// vectors: find_surfaces, then finishes.find, then make_bsdfs.
class ShadingBatch {
public:
    static constexpr int max_count = HitBatch::max_vectors;

    HALATION_INLINE ShadingBatch(const StageData& data, int material_index, int vector_count)
        : stage(data),
          material(data.materials[material_index]),
          count(vector_count),
          step_(bsdf_varies(material) ? 1 : 0) {}

    // interpolate(i, triangle, surface) must call interpolate_surface with the rays of vector i.
    template <class Interpolate>
    HALATION_LOOP void find_surfaces(const int32_t* instances, const int32_t* indices,
                                     Interpolate interpolate) __restrict {
        TriangleReader readers[max_count];
        bool is_new[max_count];
        Int last_instance = -1, last_index = -1;
        for (int i = 0; i < count; ++i) {
            const Int instance = load(instances + i * lane_count), index = load(indices + i * lane_count);
            is_new[i] = !all(instance == last_instance && index == last_index);
            if (is_new[i]) readers[i].aim(stage, material, instance, index);
            last_instance = instance, last_index = index;
        }
        PlacedTriangle loaded[max_count];
        const PlacedTriangle* triangles[max_count];
        for (int i = 0, load_count = 0; i < count; ++i) {
            if (is_new[i])
                readers[i].read(stage, material, load(instances + i * lane_count), loaded[load_count++]);
            triangles[i] = &loaded[load_count - 1];
        }
        for (int i = 0; i < count; ++i) interpolate(i, *triangles[i], surfaces[i]);
        for (int i = 0; i < count; ++i) normalize_surface(surfaces[i]);
    }

    HALATION_LOOP void make_bsdfs() __restrict {
        for (int i = 0; i < (step_ ? count : 1); ++i)
            make_bsdf(stage, material, finishes, i, surfaces[i], bsdfs_[i]);
        for (int i = 0; i < count; ++i) views[i].cosine = cosine_to_eye(surfaces[i]);
        look_up_outlooks(views);
        if (material.has_baked_light) use_baked_light();
    }

    // One for each vector, with its cosine set.
    HALATION_INLINE void look_up_outlooks(Outlook* outlooks) const {
        complete_outlooks(stage, material, bsdfs_, step_, count, outlooks);
    }

    [[nodiscard]] HALATION_INLINE const Bsdf& bsdf(int i) const { return bsdfs_[i * step_]; }

    // The surfaces' own light.
    [[nodiscard]] HALATION_INLINE Float3 glow(int i) const {
        return finishes.at(material.unlit ? base_color : emission, i);
    }

    // The share of that which gets out, once there are Bsdfs.
    [[nodiscard]] HALATION_INLINE Float through_coat(int i) const {
        return material.has_coat ? 1.f - bsdf(i).coat.albedo : Float(1.f);
    }

    // What the surfaces reflect of their light map, once there are Bsdfs.
    [[nodiscard]] HALATION_INLINE Float3 baked(int i) const { return baked_[i]; }

    const StageData& stage;
    const StageMaterial& material;
    const int count;  // Of vectors.
    Surface surfaces[max_count];
    Finishes<max_count> finishes;
    Outlook views[max_count];

protected:
    [[nodiscard]] HALATION_INLINE Float3 matte_albedo(int i) const {
        const Float under = material.has_sheen ? under_sheen(bsdf(i), views[i].sheen_albedo) : Float(1.f);
        return bsdf(i).matte * (views[i].left * under);
    }

    // For when all the light that the matte lobe gets is known ahead of time.
    HALATION_INLINE void remove_matte() {
        for (int i = 0; i < (step_ ? count : 1); ++i) bsdfs_[i].matte = splat(0.f);
    }

private:
    HALATION_LOOP void use_baked_light() {
        for (int i = 0; i < count; ++i) baked_[i] = matte_albedo(i) * finishes.at(baked_light, i);
        remove_matte();
    }

    const int step_;  // 0 if the first Bsdf serves the whole batch, else 1.
    Bsdf bsdfs_[max_count];
    Float3 baked_[max_count];  // Only if the material has_baked_light.
};

}  // namespace halation::HALATION_TARGET
