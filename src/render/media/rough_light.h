#pragma once

// The preview's light in media. What comes straight from a light is marched; what has been scattered many
// times is estimated as for a slab, by the two-stream approximation (Bohren 1987, "Multiple Scattering of
// Light and Some of Its Observable Consequences").
#include <array>
#include <numbers>

#include "render/media/lookup.h"
#include "render/media/preview.h"
#include "shade/environment.h"
#include "shade/lights.h"
#include "shade/phase.h"
#include "shade/shadow_map.h"

namespace halation::HALATION_TARGET {

class RoughLight {
public:
    // With more than this, lights are not taken in turn at each step of a ray.
    static constexpr size_t most_sharp_lights = 8;

    explicit RoughLight(const MediaPreview& preview)
        : lattice_side(std::clamp(std::max(preview.view.width, preview.view.height) / 6, 12, 64)),
          preview_(preview),
          lights_(preview.stage.lights) {
        const StageEnvironment sky = preview.stage.environment.data();
        for (int i = 0; i < patch_count; ++i) {  // On a Fibonacci spiral.
            Patch& patch = patches_.at(i);
            const Float3 around =
                on_sphere(1 - float(2 * i + 1) / patch_count, float(i) * std::numbers::phi_v<float>);
            patch.direction = {around.x, around.z, around.y};
            patch.radiance = sky.texels ? blurred_sky(sky, patch.direction, 0.5f) : splat(0.f);
        }
    }

    // What a volume scatters towards the eye, for each unit of light that it would from an even sky. The
    // fourth value is the share of the sharp lights that media let through.
    [[nodiscard]] HALATION_LOOP Float4 smooth_light(const StageMedium& volume, Float3 position) const {
        const Mat4d& camera = preview_.view.camera_to_stage;
        const Float3 sight =
            preview_.view.ortho ? splat(Vec3f(-camera[2])) : normalize(position - splat(Vec3f(camera[3])));
        Float3 sky = splat(0.f), weights = splat(1e-20f), direct = splat(0.f), total = splat(0.f);
        Float depth = 0.f;
        for (const Patch& patch : patches_) {
            const Way way = way_to({position, patch.direction}, INFINITY, 6);
            const Float3 weight =
                way.direct * (4 * pi * phase(0.6f * volume.anisotropy, dot(sight, patch.direction))) +
                (way.total - way.direct) + splat(1e-3f);
            sky += patch.radiance * weight, weights += weight;
            direct += way.direct * (1.f / patch_count), total += way.total * (1.f / patch_count);
            depth += way.turning_depth * (1.f / patch_count);
        }
        const Vec3f similar = sqrt((1.f - volume.color) / (1.f - volume.color * volume.anisotropy)),
                    reflectance = (1.f - similar) / (1.f + similar);
        const Float3 returned = direct + (splat(1.f) - direct) * splat(reflectance * sqrt(reflectance));
        Float3 light = sky * each(weights, [](Float x) { return 1.f / x; }) *
                       Float3{max(total.x, returned.x), max(total.y, returned.y), max(total.z, returned.z)};

        // A finite medium leaks, and more of what it diffuses goes back towards a light than onwards. The
        // numbers are fitted to path-traced clouds and balls.
        const Float3 diffused = splat(reflectance) * ((1.1f / pi) * depth / (depth + 3.f));
        Float offered = 1e-30f, arrived = 1e-30f;
        for (size_t i = 0; i < lights_.size(); ++i) {
            const Beam beam = unblocked(i, position, lane_index() > -1);
            const Way way = way_to({position, beam.to_light}, beam.distance, 20);
            light += beam.lux * way.total * diffused * (1.f - 0.3f * dot(sight, beam.to_light));
            if (lights_.size() > most_sharp_lights)
                light += beam.lux * way.direct * phase(volume.anisotropy, dot(sight, beam.to_light));
            const Float strength = average(beam_of(lights_[i], position).lux);
            offered += strength, arrived += strength * average(way.direct);
        }
        return with_w(light, arrived / offered);
    }

    // What the sharp lights add to that, if no medium dims them.
    [[nodiscard]] HALATION_LOOP Float3 sharp_light(const StageMedium& volume, Float3 position, Float3 sight,
                                                   Mask wanted) const {
        Float3 light = splat(0.f);
        for (size_t i = 0; lights_.size() <= most_sharp_lights && i < lights_.size(); ++i) {
            const Beam beam = unblocked(i, position, wanted);
            light += beam.lux * phase(volume.anisotropy, dot(sight, beam.to_light));
        }
        return light;
    }

    // The share of a surface's light that media leave it. `aim` is where in each patch of sky to look, from
    // -1/2 to 1/2.
    [[nodiscard]] HALATION_LOOP Float3 share_left(Float3 position, Float3 normal, Float2 aim) const {
        Float3 offered = splat(1e-30f), arrived = offered;
        const auto add = [&](const Beam& beam, int steps) {
            const Float3 lux = beam.lux * max(dot(normal, beam.to_light), 0.f);
            if (!any(largest(lux) > 0.f)) return;
            const Way way = way_to({position, beam.to_light}, beam.distance, steps);
            offered += lux, arrived += lux * mix(way.direct, way.total, way.in_medium);
        };
        const float width = std::sqrt(4 * pi / patch_count);
        for (const Patch& patch : patches_) {
            const Float3 direction = Axes(patch.direction).to_world({aim.x * width, aim.y * width, 1.f});
            add({normalize(direction), INFINITY, patch.radiance * (width * width)}, 5);
        }
        for (const StageLight& light : lights_) add(beam_of(light, position), 24);
        return arrived * each(offered, [](Float x) { return 1.f / x; });
    }

    const int lattice_side;  // How finely smooth_light is to be sampled, along a volume's longest side.

private:
    static constexpr int patch_count = 24;

    struct Patch {
        Float3 direction, radiance;
    };

    struct Beam {
        Float3 to_light;
        Float distance;
        Float3 lux;
    };

    struct Way {
        Float3 direct, total;  // The shares of light that come straight, and that come at all.
        Float turning_depth;   // The optical depth, less what scattering forwards hardly turns.
        Float in_medium;       // How much of what is scattered reaches its start, and is not spread afar.
    };

    static HALATION_INLINE Beam beam_of(const StageLight& light, Float3 position) {
        auto [to_light, strength] = arrival(light, position);
        if (light.kind == LightKind::sun) return {to_light, INFINITY, splat(light.intensity)};
        const Float distance = dot(splat(light.position) - position, to_light);
        if (light.kind == LightKind::area) {  // As a disc.
            const float area = 4 * length(cross(light.half_edges[0], light.half_edges[1]));
            strength = area * max(dot(to_light, splat(light.backward)), 0.f) / (square(distance) + area / pi);
        }
        return {to_light, distance, splat(light.intensity) * strength};
    }

    [[nodiscard]] HALATION_INLINE Beam unblocked(size_t light, Float3 position, Mask wanted) const {
        Beam beam = beam_of(lights_[light], position);
        if (preview_.shadows.maps)
            beam.lux = beam.lux * unshadowed_share(preview_.shadows, int(light), position, beam.to_light,
                                                   wanted && largest(beam.lux) > 0.f);
        return beam;
    }

    // The integral of what multiplies the density. Steps grow with distance, and a mesh is taken by its
    // blocks.
    static HALATION_INLINE Float column_of(const StageMedium& volume, const Chord& chord, int steps) {
        const Float length = max(chord.exit - chord.entry, 0.f);
        if (!volume.blocks) return length;
        const auto reached = [steps](int i) { return float(i * (i + steps)) / float(2 * steps * steps); };
        Float sum = 0.f;
        for (int i = 0; i < steps; ++i) {
            const Float3 point = chord.at(chord.entry + length * ((reached(i) + reached(i + 1)) / 2));
            Float amount = grid_at(volume.grid, point);
            if (volume.interior.corners) {
                const Float4 block = block_around(volume, point);
                amount *= block.z + 0.5f * block.w;
            }
            sum += amount * (reached(i + 1) - reached(i));
        }
        return sum * length;
    }

    [[nodiscard]] HALATION_LOOP Way way_to(const Ray& ray, Float far, int steps) const {
        Float3 stopping = splat(0.f), absorbing = stopping, turning = stopping;
        Float in_medium = 0.35f;
        bool met = false;
        for (const StageMedium& volume : volumes_of(preview_.media)) {
            const Chord chord = chord_of(volume, ray, 0.f, far);
            if (volume.thickness == 0 || !any(chord.exists())) continue;
            // Light that fades within a lattice's cell would show the cells.
            const Float column =
                column_of(volume, chord, steps) * std::min(2 * float(lattice_side) / volume.thickness, 1.f);
            stopping += splat(volume.density) * column;
            absorbing += splat(volume.density * (1.f - volume.color)) * column;
            turning += splat(volume.density * volume.color * (1 - volume.anisotropy)) * column;
            if (!volume.blocks)
                in_medium = select(chord.exists() && chord.entry == 0.f, Float(0.8f), in_medium);
            met = true;
        }
        if (!met) return {splat(1.f), splat(1.f), 0.f, in_medium};
        const Float3 direct = transmittance(stopping);
        const Float3 total =
            transmittance(each(absorbing * (absorbing + turning * 2.f), [](Float x) { return sqrt(x); })) *
            each(turning, [](Float x) { return 1.f / (1.f + 1.2f * x); });
        return {direct, direct + each(total - direct, [](Float x) { return max(x, 0.f); }), average(turning),
                in_medium};
    }

    const MediaPreview& preview_;
    std::span<const StageLight> lights_;
    std::array<Patch, patch_count> patches_;  // Of the sky.
};

}  // namespace halation::HALATION_TARGET
