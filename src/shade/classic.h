#pragma once

// The shading of the 1970s: emission + Ka ambient + (Kd n.l + Ks highlight) lux / pi for each light, in each
// channel. It is worked out once for a face, at its vertices (Gouraud 1971), or for each pixel (Phong 1975).
#include "shade/area_light.h"
#include "shade/batch.h"
#include "shade/lights.h"

namespace halation::HALATION_TARGET {

// One vector of a batch's surfaces.
class ClassicSurface {
public:
    // `sight` met the triangle, or a field if that is negative. If rays are `parallel`, all its points are
    // seen from the same direction.
    HALATION_LOOP ClassicSurface(const ShadingBatch& batch, int i, Int instance, Int triangle,
                                 const Ray& sight, bool parallel)
        : stage_(batch.stage) {
        const Surface& surface = batch.surfaces[i];
        find_terms(batch, i);
        if (batch.material.has_baked_light) ambient_ = diffuse_ = splat(0.f);
        points_[0] = {surface.position, surface.normal, surface.to_eye, 1.f};
        if (stage_.shading >= Shading::phong || any(triangle < 0)) return;

        PlacedTriangle placed;
        load_triangle(stage_, batch.material, instance, triangle, placed);
        const auto point_at = [&](Float2 corner, Float3 normal, Float weight) {
            const Float3 position = placed.position.at(corner);
            const Mask has_normal = dot(normal, normal) > 1e-20f;
            return Point{position, select(has_normal, normalize(normal), placed.face_normal) * surface.side,
                         parallel ? surface.to_eye : normalize(sight.origin - position), weight};
        };
        if (stage_.shading == Shading::flat) {
            points_[0] = point_at({1 / 3.f, 1 / 3.f}, placed.face_normal, 1.f);
            return;
        }
        const Float2 hit = meet(placed, sight).point, corners[3]{{0.f, 0.f}, {1.f, 0.f}, {0.f, 1.f}};
        const Float weights[3]{1.f - hit.x - hit.y, hit.x, hit.y};
        point_count_ = 3;
        for (int k = 0; k < 3; ++k)
            points_[k] = point_at(corners[k], placed.normal.at(corners[k]), weights[k]);
    }

    [[nodiscard]] HALATION_INLINE Float3 ambient_light() const {
        return ambient_ * splat(stage_.classic_sky.ambient);
    }

    // Calls visit(light, what the surface reflects of it) for the scene's lights, and the sky's suns.
    template <class Visit>
    HALATION_INLINE void for_each_light(Visit visit) const {
        for (int i = 0; i < stage_.light_count + stage_.classic_sky.sun_count; ++i) {
            const StageLight& light =
                i < stage_.light_count ? stage_.lights[i] : stage_.classic_sky.suns[i - stage_.light_count];
            visit(light, reflected(light));
        }
    }

private:
    struct Point {
        Float3 position, normal, to_eye;
        Float weight;
    };

    // A physical material's highlight keeps its height and width. A metal keeps some diffuse colour, since
    // there are no surroundings for it to mirror, and sheen becomes some.
    HALATION_INLINE void find_terms(const ShadingBatch& batch, int i) {
        const StageMaterial& material = batch.material;
        Float3 color = batch.finishes.at(base_color, i) + batch.finishes.at(sheen_color, i) * 0.25f;
        if (has_own_lobes(material)) color *= own_color(material);
        const Float metal = batch.finishes.at(metallic, i),
                    alpha2 = square(square(max(batch.finishes.at(roughness, i), 0.2f)));
        const Float3 head_on =
            mix(batch.finishes.at(plastic_f0, i) * batch.finishes.at(specular, i), color, metal);
        const Float opaque = 1.f - batch.finishes.at(transmission, i) * (1.f - metal);
        ambient_ = color * (opaque * batch.finishes.at(occlusion, i));
        diffuse_ = color * (opaque * (1.f - 0.5f * metal));
        specular_ = head_on * (0.25f / alpha2);
        // A reflection turns twice as fast as the half vector.
        exponent_ = (2.f / alpha2 - 2.f) * (stage_.shading == Shading::blinn ? 1.f : 0.25f);
        if (!material.has_classic) return;
        diffuse_ = color * opaque, specular_ = splat(material.classic.specular),
        exponent_ = material.classic.shininess;
        if (material.classic.has_ambient)
            ambient_ = splat(material.classic.ambient) * (material.ambient_is_mapped ? color : splat(1.f));
    }

    [[nodiscard]] HALATION_LOOP Float3 reflected(const StageLight& light) const {
        Float matte = 0.f, glossy = 0.f;
        for (int k = 0; k < point_count_; ++k) {
            const auto& [position, normal, to_eye, weight] = points_[k];
            auto [to_light, lux] = arrival(light, position);
            if (light.kind == LightKind::area)
                lux = pi * covered_share(light, position, Axes(to_light), {1.f, 1.f});
            const Float cosine = dot(normal, to_light);
            const Float aim = stage_.shading == Shading::blinn
                                  ? dot(normal, normalize(to_light + to_eye))  // Blinn 1977.
                                  : dot(reflect(to_light, normal), to_eye);
            matte += weight * lux * max(cosine, 0.f);
            glossy += select(cosine > 0.f && aim > 0.f,
                             weight * lux * power(clamp(aim, 1e-30f, 1.f), exponent_), Float(0.f));
        }
        return (diffuse_ * matte + specular_ * glossy) * splat(light.intensity * (1 / pi));
    }

    const StageData& stage_;
    Point points_[3];
    int point_count_ = 1;
    Float3 ambient_, diffuse_, specular_;
    Float exponent_;
};

}  // namespace halation::HALATION_TARGET
