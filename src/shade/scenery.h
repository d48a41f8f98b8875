#pragma once

// The rasterizer's glass. It follows no rays, so it bends the line of sight once, goes the material's
// thickness along it, and looks that point up in a picture of the scene without the glass.
#include "shade/environment.h"

namespace halation::HALATION_TARGET {

HALATION_INLINE Float4 scenery_at(const Scenery& scenery, Int instance, Float3 point, Float spread) {
    const Float per_w = 1.f / apply_row(scenery.to_w, point);
    const Float2 uv{apply_row(scenery.to_u, point) * per_w, apply_row(scenery.to_v, point) * per_w};
    const auto last = float(scenery.level_count - 1);
    const Float level = clamp(rough_log2(spread * scenery.blur), 0.f, last), finer = floor(level);
    const Int first = bits_of(look_up(scenery.layers, instance).x) * scenery.level_count;
    const auto look = [&](Float index, Float share) {
        return filter_linear(scenery.texels, find_quad(scenery.levels, first + to_index(index), uv,
                                                       Wrap::clamp, Wrap::clamp, share));
    };
    return look(finer, 1.f - (level - finer)) + look(min(finer + 1.f, last), level - finer);
}

// The light that comes through, and in w the share of the picture's background that shows. As in the ray
// tracers, that takes thin, clear glass; any other shows the environment.
HALATION_LOOP Float4 light_through_glass(const StageData& stage, const StageMaterial& material, Int instance,
                                         const Surface& surface, const Bsdf& bsdf, const Outlook& view,
                                         Float mesh_depth) {
    const Affine place = load_placement<Gather>(stage, instance).points;
    const Float3 stretch2{dot(xyz(place.x), xyz(place.x)), dot(xyz(place.y), xyz(place.y)),
                          dot(xyz(place.z), xyz(place.z))};
    const Float depth = mesh_depth * sqrt(dot(stretch2, surface.to_eye * surface.to_eye));
    // A solid's two faces each bend the light by a part of a microfacet's tilt.
    const Float spread = square(bsdf.roughness) * (material.solid ? 1 - 1 / material.ior : 1);
    const Mask clear = bsdf.roughness < (material.solid ? 0.f : clear_glass_roughness);
    Float3 share = bsdf.tint * (bsdf.glass * view.left);
    if (material.solid)
        share *= each(splat(material.absorption), [&](Float rate) { return power_of_two(-rate * depth); });

    Float4 sum{0.f, 0.f, 0.f, 0.f};
    const int reach = material.dispersion > 0 ? 1 : 0;
    for (int hue = -reach; hue <= reach; ++hue) {
        const float ior = material.solid ? material.ior + float(hue) * material.dispersion : 1;
        const Float3 direction =
            refract(surface.to_eye, surface.normal, ior, refraction(view.cosine, ior).cos_inside);
        const Float4 behind =
            scenery_at(stage.scenery, instance, surface.position + direction * depth, spread);
        const Float3 part = reach == 0 ? share : share * channel_of_hue(float(hue));
        const Float open = max(1.f - behind.w, 0.f), grey = select(clear, smallest(part), Float(0.f));
        Float3 light = xyz(behind) * part;
        if (stage.environment.texels && any(open > 0.f)) {
            const Float3 way_out = reflect(-surface.to_eye, direction);  // Bent as much again, as by a ball.
            light += blurred_sky(stage.environment, way_out, sqrt(spread)) * (part - splat(grey)) * open;
        }
        sum = sum + with_w(light, open * grey);
    }
    return sum;
}

}  // namespace halation::HALATION_TARGET
