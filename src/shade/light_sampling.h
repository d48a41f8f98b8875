#pragma once

// Points on lights, and directions into the environment, for shadow rays to aim at.
#include "shade/environment.h"
#include "shade/light_tree.h"
#include "shade/lights.h"
#include "stage/coverage.h"

namespace halation::HALATION_TARGET {

struct LightSample {
    Float3 to_light;  // Of unit length.
    Float3 end;       // Where a shadow ray stops, just short of the light; unused for distant ones.
    Float3 light;     // What arrives, over `pdf`.
    Float pdf;        // Over solid angle. Infinite for a light that no ray can hit by chance.
};

inline constexpr float unhittable = INFINITY;

// The glow of one material's triangles where rays meet them, through its maps and its alpha.
HALATION_LOOP Float3 mapped_glow(const StageData& stage, const StageMaterial& material, Int instance,
                                 Int index, const Ray& ray) {
    const PixelRay thin{ray, {splat(0.f), splat(0.f)}, {splat(0.f), splat(0.f)}};
    PlacedTriangle triangle;
    load_triangle(stage, material, instance, index, triangle);
    Surface surface;
    interpolate_surface(material, triangle, thin, true, surface);
    Finishes<1> finishes;
    finishes.find(stage, material, &surface, 1);
    return finishes.at(emission, 0) * (material.alpha_mode == AlphaMode::opaque
                                           ? Float(1.f)
                                           : coverage(stage, material, instance, index, thin));
}

struct EmitterWords {
    const float* words;
    Gather emitter;

    HALATION_INLINE EmitterWords(const LightData& lights, Int index)
        : words(reinterpret_cast<const float*>(lights.emitters)),
          emitter(index * int(sizeof(Emitter) / sizeof(float))) {}

    HALATION_INLINE Float4 operator[](int quad) const { return emitter(words + 4 * quad); }
};

HALATION_INLINE LightSample sample_emitter(const StageData& stage, const LightData& lights,
                                           const EmitterChoice& choice, Float3 position, Float2 u) {
    const EmitterWords emitter(lights, choice.emitter);
    const Float4 corner = emitter[0], edge1 = emitter[1], edge2 = emitter[2], glow = emitter[3];
    const Float2 point = sample_triangle(u);
    const Float3 target = xyz(corner) + xyz(edge1) * point.x + xyz(edge2) * point.y,
                 offset = target - position;
    const Float distance2 = dot(offset, offset);
    const Float3 to_light = normalize(offset), area = cross(xyz(edge1), xyz(edge2)) * 0.5f;
    const Float facing_area = -dot(area, to_light);
    const Float side = select(facing_area < 0.f, Float(-1.f), Float(1.f));
    const Float pdf = choice.probability * distance2 / abs(facing_area);
    LightSample sample{to_light, target + normalize(area) * (side * corner.w), xyz(glow), pdf};

    const Mask chosen = choice.probability > 0.f;
    const Int source = bits_of(glow.w);
    if (const Mask mapped = chosen && source == Emitter::from_the_material; any(mapped)) {
        const Float4 ids = emitter[4];
        for_each_value(bits_of(ids.z), mapped, [&](int32_t material, Mask lanes) {
            const Int stand_in = max_of_lanes(
                select(lanes, choice.emitter, Int(0)));  // The other lanes need this material too.
            const Float4 own = EmitterWords(lights, select(lanes, choice.emitter, stand_in))[4];
            sample.light = select(lanes,
                                  mapped_glow(stage, stage.materials[material], bits_of(own.x),
                                              bits_of(own.y), {position, to_light}),
                                  sample.light);
        });
    }
    Float scale = select(side < 0.f, edge1.w, Float(1.f)) / pdf;
    for_each_value(source, chosen && source > -1, [&](int32_t light, Mask lanes) {
        scale = select(lanes, arrival(stage.lights[light], position).strength / choice.probability, scale);
        sample.pdf = select(lanes, Float(unhittable), sample.pdf);
    });
    sample.light = sample.light * select(chosen && sample.pdf > 0.f, scale, Float(0.f));
    return sample;
}

HALATION_INLINE Int emitter_of(const LightData& lights, Int instance, Int triangle) {
    return bits_of(Gather(instance)(lights.emitter_offsets).x) + triangle;
}

struct AreaHit {
    Mask found;
    Int emitter;
    Float distance;
};

// Where rays meet the front of the area light whose first half is this emitter.
HALATION_INLINE AreaHit meet_area_light(const LightData& lights, int index, const Ray& ray) {
    const Emitter& half = lights.emitters[index];
    const Float3 edge1 = splat(half.edge1), edge2 = splat(half.edge2),
                 offset = ray.origin - splat(half.corner);
    const Float3 normal = cross(edge1, edge2), moment = cross(offset, ray.direction);
    const Float per_slope = -1.f / dot(ray.direction, normal);
    const Float u = dot(edge2, moment) * per_slope, v = -dot(edge1, moment) * per_slope;
    return {per_slope > 0.f && min(u, v) >= 0.f && max(u, v) <= 1.f,
            select(u + v > 1.f, Int(index + 1), Int(index)), dot(offset, normal) * per_slope};
}

// The pdf with which sample_emitter would have given the direction of a ray that left the receiver and hit
// it.
HALATION_INLINE Float emitter_pdf(const LightData& lights, const Receiver& receiver, Int index,
                                  Float3 direction, Float distance) {
    const EmitterWords emitter(lights, index);
    const Float4 edge2 = emitter[2];
    const Float facing_area = 0.5f * abs(dot(cross(xyz(emitter[1]), xyz(edge2)), direction));
    return LightTree(lights, receiver).probability(bits_of(edge2.w)) * square(distance) / facing_area;
}

// From a cell's share of the light to a pdf over solid angle.
HALATION_INLINE Float sky_cell_pdf(const LightData& lights, Float share, Float v) {
    return share * (float(1 << 2 * lights.sky_depth) / (2 * pi * pi)) / max(sin_turns(0.5f * v), 1e-6f);
}

// Goes down the quadtree, stretching the random pair as it goes, which keeps it evenly spread (Clarberg et
// al. 2005, "Wavelet Importance Sampling").
HALATION_INLINE LightSample sample_sky(const StageEnvironment& environment, const LightData& lights,
                                       Float2 u) {
    Int cell = -1;
    Float2 corner{0.f, 0.f};
    Float share = 1.f;
    float side = 1;
    for (int level = 0; level < lights.sky_depth; ++level) {
        const Float4 quarters = Gather((cell + 1) << 2)(lights.sky);
        const auto halve = [](Float& number, Float first, Float second) {
            const Float target = number * (first + second);
            const Mask in_second = target >= first && second > 0.f;
            number = reuse(target, select(in_second, first, Float(0.f)), select(in_second, second, first));
            return in_second;
        };
        const Mask lower = halve(u.y, quarters.x + quarters.y, quarters.z + quarters.w);
        const Float left = select(lower, quarters.z, quarters.x),
                    right = select(lower, quarters.w, quarters.y);
        const Mask on_right = halve(u.x, left, right);
        share = select(on_right, right, left);
        cell = ((cell + 1) << 2) + select(lower, Int(2), Int(0)) + select(on_right, Int(1), Int(0));
        side /= 2;
        corner = {select(on_right, corner.x + side, corner.x), select(lower, corner.y + side, corner.y)};
    }
    const Float2 uv = corner + u * side;
    const Float sine = sin_turns(0.5f * uv.y), pdf = sky_cell_pdf(lights, share, uv.y);
    const Float3 to_light = normalize(splat(environment.axes[0]) * (sine * cos_turns(uv.x - 0.5f)) +
                                      splat(environment.axes[1]) * cos_turns(0.5f * uv.y) +
                                      splat(environment.axes[2]) * (sine * sin_turns(uv.x - 0.5f)));
    return {to_light, to_light, panorama_level(environment, uv, 0, 1.f / pdf), pdf};
}

HALATION_INLINE Float sky_pdf(const LightData& lights, Float2 uv) {
    const auto side = float(1 << lights.sky_depth);
    const auto spread_bits = [&](Float coordinate) {
        Int x = to_int(clamp(coordinate * side, 0.f, side - 1));
        x = (x | x << 8) & 0x00ff00ff, x = (x | x << 4) & 0x0f0f0f0f, x = (x | x << 2) & 0x33333333;
        return (x | x << 1) & 0x55555555;
    };
    const Int cell = (spread_bits(uv.x) | spread_bits(uv.y) << 1) + sky_level_start(lights.sky_depth - 1);
    return sky_cell_pdf(lights, Gather(cell)(lights.sky).x, uv.y);
}

}  // namespace halation::HALATION_TARGET
