#pragma once

// Rectangular lights without sampling, for the rasterizer and Whitted: each lobe's albedo, times the share of
// the lobe that the rectangle covers.
#include "core/sampling.h"
#include "shade/bsdf.h"

namespace halation::HALATION_TARGET {

// Lambert's formula for a polygon's form factor, as a vector: the sum of its edges' angles, each along the
// normal of the plane through that edge and the origin.
HALATION_INLINE Float3 vector_form_factor(const Float3 (&corners)[4]) {
    Float3 sum = splat(0.f), previous = normalize(corners[3]);
    for (const Float3& corner : corners) {
        const Float3 next = normalize(corner), normal = cross(previous, next);
        const Float sine = sqrt(max(dot(normal, normal), 1e-30f));
        sum += normal * (atan2_turns(sine, dot(previous, next)) / sine);
        previous = next;
    }
    return sum;
}

// The share of a lobe about `axes.z` that the light covers. The lobe is a cosine, narrowed along X and Y by
// `width`; stretching the light instead makes that a form factor (Heitz et al. 2016, "Real-Time
// Polygonal-Light Shading with Linearly Transformed Cosines").
HALATION_LOOP Float covered_share(const StageLight& light, Float3 position, const Axes& axes, Float2 width) {
    const auto stretched = [&](Float3 v) {
        const Float3 local = axes.to_local(v);
        return Float3{local.x / width.x, local.y / width.y, local.z};
    };
    const Float3 offset = splat(light.position) - position;
    const Float3 center = stretched(offset), a = stretched(splat(light.half_edges[0])),
                 b = stretched(splat(light.half_edges[1]));
    const Float3 form = vector_form_factor({center - a - b, center + a - b, center + a + b, center - a + b});

    // The horizon cuts it as it would a ball with the same form factor, whose angular radius has this sine.
    const Float size = sqrt(max(dot(form, form), 1e-30f)), sine = sqrt(size), cosine = form.z / size;
    const Float above = select(cosine > sine, cosine, square(max(cosine + sine, 0.f)) / (4.f * sine));
    return select(dot(offset, splat(light.backward)) > 0.f, size * above, Float(0.f));
}

// A reflection turns by twice a facet's tilt, but sideways by less as the view grazes. A rough lobe leans
// towards the normal, and ends as the cosine itself.
HALATION_INLINE Float glossy_share(const StageLight& light, const Surface& surface, Float3 normal,
                                   Float roughness) {
    const Float alpha = max(square(roughness), 1e-3f), cosine = saturate(dot(normal, surface.to_eye));
    const Float3 axis = normalize(mix(reflect(surface.to_eye, normal), normal, square(alpha)));
    const Float3 sideways = cross(normal, axis);
    const Axes axes(axis, select(dot(sideways, sideways) > 1e-6f, normalize(sideways), Axes(axis).x));
    const Float width = 2.f * alpha / (1.f + square(alpha));
    return covered_share(light, surface.position, axes, {width * mix(cosine, 1.f, alpha), width});
}

// `glass` is what smooth glass reflects, if the Bsdf has any.
HALATION_LOOP Float3 reflect_area_light(const StageLight& light, const StageMaterial& material,
                                        const Surface& surface, const Bsdf& bsdf, const Outlook& view,
                                        Float3 glass = splat(0.f)) {
    const Albedo albedo = albedo_of(material, bsdf, view);
    Float3 share = albedo.broad * covered_share(light, surface.position, Axes(surface.normal), {1.f, 1.f}) +
                   (albedo.glossy + glass) * glossy_share(light, surface, surface.normal, bsdf.roughness);
    if (material.has_coat)
        share +=
            splat(bsdf.coat.albedo * glossy_share(light, surface, bsdf.coat.normal, bsdf.coat.roughness));
    return share * splat(light.intensity);
}

}  // namespace halation::HALATION_TARGET
