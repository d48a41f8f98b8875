#pragma once

// The light that hits send to the camera: their own, and what they reflect of the lights and the environment.
#include "shade/area_light.h"
#include "shade/batch.h"
#include "shade/classic.h"
#include "shade/lights.h"
#include "shade/probe.h"
#include "shade/scenery.h"
#include "shade/sky_shadow.h"
#include "shade/terminator.h"

namespace halation::HALATION_TARGET {

// Lights a batch of the rasterizer's hits.
class DirectShader : protected ShadingBatch {
public:
    HALATION_INLINE DirectShader(const StageData& data, const ShadowData& shadows, const HitBatch& hits)
        : ShadingBatch(data, hits.material, hits.vector_count()), shadows_(shadows), hits_(hits) {}

    // Fills one element of `radiance` and of `alpha` for each vector of hits.
    HALATION_INLINE void shade(const RayGrid& rays, Float3* radiance, Float* alpha) {
        if (material.decor || shadows_.maps) {
            meet_triangles<Dressing::decor>(rays);
        } else if (material.uv_slot_count > 0 || material.has_tangent || material.layout.color) {
            meet_triangles<Dressing::maps>(rays);
        } else {
            meet_triangles<Dressing::bare>(rays);
        }
        finishes.find(stage, material, surfaces, count);
        for (int i = 0; i < count; ++i) radiance[i] = glow(i), alpha[i] = 1.f;
        if (material.unlit) return;
        make_bsdfs();
        if (material.has_coat && !is_classic(stage.shading)) add_coat(radiance);
        for (int i = 0; material.has_baked_light && i < count; ++i) radiance[i] += baked(i);
        if (material.shows_scenery) add_scenery(radiance, alpha);
        if (is_classic(stage.shading)) {
            add_classic(rays, radiance);
            return;
        }
        for (int light = 0; light < stage.light_count; ++light)
            stage.lights[light].kind == LightKind::area ? add_area_light(light, radiance)
                                                        : add_light(light, radiance);
        if (stage.environment.texels) add_environment(radiance);
        if (material.probe) add_probe(radiance);
    }

protected:
    template <Dressing Most>
    HALATION_INLINE void meet_triangles(const RayGrid& rays) {
        find_surfaces(
            hits_.instance, hits_.triangle, [&](int i, const PlacedTriangle& triangle, Surface& surface) {
                const PixelRay ray =
                    camera_ray(rays, load(&hits_.x[i * lane_count]), load(&hits_.y[i * lane_count]));
                const Meeting meeting =
                    interpolate_surface<Most>(material, triangle, ray, material.double_sided, surface);
                if (Most == Dressing::decor && shadows_.maps)
                    lifts_[i] = lift_to_smooth_surface(triangle, meeting, surface);
            });
    }

    // The share of a light that gets past the shadow maps, where it is `wanted`.
    [[nodiscard]] HALATION_LOOP Float unshadowed(int light, int i, Mask wanted) const {
        if (!shadows_.maps || !any(wanted)) return 1.f;
        const Surface& surface = surfaces[i];
        const Float3 outwards = surface.face_normal * surface.side,
                     to_light = arrival(stage.lights[light], surface.position).to_light;
        return unshadowed_share(shadows_, light, surface.position + lifts_[i] * grazing(outwards, to_light),
                                outwards, wanted);
    }

    [[nodiscard]] HALATION_INLINE SkyShares sky_at(int i) const {
        return sky_shares(shadows_.sky, *this, i, load(hits_.instance + i * lane_count));
    }

    HALATION_LOOP void add_light(int index, Float3* __restrict radiance) const {
        if (has_own_lobes(material)) {
            add_light_on_own_lobes(index, radiance);
            return;
        }
        const StageLight& light = stage.lights[index];
        Outlook outlooks[HitBatch::max_vectors];
        Float cos_between[HitBatch::max_vectors], share[HitBatch::max_vectors];
        Float largest_share = 0.f;
        for (int i = 0; i < count; ++i) {
            const auto [to_light, strength] = arrival(light, surfaces[i].position);
            outlooks[i].cosine = saturate(dot(surfaces[i].normal, to_light));
            cos_between[i] = dot(surfaces[i].to_eye, to_light);
            share[i] = outlooks[i].cosine * strength;
            largest_share = max(largest_share, share[i]);
        }
        if (shadows_.maps) {
            largest_share = 0.f;
            for (int i = 0; i < count; ++i)
                largest_share = max(largest_share, share[i] *= unshadowed(index, i, share[i] > 0.f));
        }
        if (!any(largest_share > 0.f)) return;
        look_up_outlooks(outlooks);
        for (int i = 0; i < count; ++i) {
            const HalfVector half = half_vector(views[i].cosine, outlooks[i].cosine, cos_between[i]);
            const Float3 value = material.has_grain
                                     ? evaluate_with_grain(i, light, outlooks[i], half)
                                     : evaluate(material, bsdf(i), views[i], outlooks[i], half);
            radiance[i] += value * (splat(light.intensity) * share[i]);
        }
    }

    HALATION_LOOP void add_light_on_own_lobes(int index, Float3* __restrict radiance) const {
        const StageLight& light = stage.lights[index];
        for (int i = 0; i < count; ++i) {
            const auto [to_light, strength] = arrival(light, surfaces[i].position);
            const Mask lit = dot(surfaces[i].normal, to_light) * strength > 0.f;
            if (!any(lit)) continue;
            radiance[i] += evaluate_own_lobes(stage, material, surfaces[i], bsdf(i), views[i], to_light) *
                           splat(light.intensity) * (strength * unshadowed(index, i, lit));
        }
    }

    HALATION_LOOP void add_classic(const RayGrid& rays, Float3* __restrict radiance) const {
        for (int i = 0, first = 0; i < count; ++i, first += lane_count) {
            const ClassicSurface surface(*this, i, load(hits_.instance + first), load(hits_.triangle + first),
                                         camera_ray(rays, load(hits_.x + first), load(hits_.y + first)).ray,
                                         rays.parallel);
            const Float3 sky = sky_at(i).matte;
            radiance[i] += surface.ambient_light() * sky;
            int index = 0;  // The sky's suns come after the scene's lights.
            surface.for_each_light([&](const StageLight& /*light*/, Float3 light) {
                radiance[i] +=
                    light *
                    (index < stage.light_count ? splat(unshadowed(index, i, largest(light) > 0.f)) : sky);
                ++index;
            });
        }
    }

    HALATION_LOOP void add_area_light(int index, Float3* __restrict radiance) const {
        for (int i = 0; i < count; ++i) {
            const Float3 light =
                reflect_area_light(stage.lights[index], material, surfaces[i], bsdf(i), views[i]);
            radiance[i] += light * unshadowed(index, i, largest(light) > 0.f);
        }
    }

    [[nodiscard]] HALATION_LOOP Float3 evaluate_with_grain(int i, const StageLight& light,
                                                           const Outlook& outlook,
                                                           const HalfVector& half) const {
        const Float3 to_light = arrival(light, surfaces[i].position).to_light;
        return evaluate(material, bsdf(i), views[i], outlook, half,
                        grained_lobe(bsdf(i).grain, surfaces[i], views[i], outlook, to_light).x);
    }

    HALATION_LOOP void add_coat(Float3* __restrict radiance) const {
        for (int i = 0; i < count; ++i) {
            radiance[i] = radiance[i] * through_coat(i);
            for (int j = 0; j < stage.light_count; ++j) {
                if (stage.lights[j].kind == LightKind::area) continue;
                const auto [to_light, strength] = arrival(stage.lights[j], surfaces[i].position);
                radiance[i] += bsdf(i).coat.evaluate(surfaces[i], to_light).value *
                               splat(stage.lights[j].intensity) *
                               (strength * unshadowed(j, i, strength > 0.f));
            }
            if (stage.environment.texels && !material.probe)
                radiance[i] +=
                    environment_on_coat(stage.environment, surfaces[i], bsdf(i)) * sky_at(i).mirrored;
        }
    }

    HALATION_LOOP void add_scenery(Float3* __restrict radiance, Float* __restrict alpha) const {
        for (int i = 0; i < count; ++i) {
            const Float4 light =
                light_through_glass(stage, material, load(hits_.instance + i * lane_count), surfaces[i],
                                    bsdf(i), views[i], finishes.at(thickness, i));
            radiance[i] += xyz(light);
            alpha[i] -= light.w;
        }
    }

    HALATION_LOOP void add_environment(Float3* __restrict radiance) const {
        SkyShares shares[max_count];
        for (int i = 0; i < count; ++i) shares[i] = sky_at(i);
        for (int i = 0; i < count; ++i)
            radiance[i] +=
                reflect_environment(stage.environment, material, surfaces[i], bsdf(i), views[i],
                                    splat(material.probe ? Float(0.f) : shares[i].mirrored), shares[i].matte);
    }

    HALATION_LOOP void add_probe(Float3* __restrict radiance) const {
        for (int i = 0; i < count; ++i) {
            radiance[i] += reflect_probe(material, surfaces[i], bsdf(i), views[i]);
            if (material.has_coat) radiance[i] += probe_on_coat(material, surfaces[i], bsdf(i));
        }
    }

    const ShadowData& shadows_;
    const HitBatch& hits_;
    Float3 lifts_[max_count];  // Only with shadow maps.
};

}  // namespace halation::HALATION_TARGET
