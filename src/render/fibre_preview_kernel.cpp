#include "render/fibre_preview.h"

#include "shade/batch.h"
#include "shade/environment.h"
#include "shade/lights.h"
#include "shade/shadow_map.h"

namespace halation::HALATION_TARGET {
namespace {

// These are fitted to the path tracer's pictures.
constexpr float kept_course = 0.7f;     // Of the light that a fibre lets through.
constexpr float deepest_seen = 4;       // A fibre that shows has few in front of it, whatever its cell says.
constexpr float lost_to_faces = 0.35f;  // Of the scattered light that goes towards one.
constexpr float lamps_spread = 0.6f;  // A lamp's light leaves again near where it came in, unlike the sky's.

// An area light counts as a small disc.
Arrival arrival_at_fibre(const StageLight& light, Float3 position) {
    Arrival arriving = arrival(light, position);
    if (light.kind != LightKind::area) return arriving;
    const Float solid_angle =
        arriving.strength * (4 * length(cross(light.half_edges[0], light.half_edges[1])));
    arriving.strength = saturate(dot(arriving.to_light, splat(light.backward))) * solid_angle /
                        (1.f + solid_angle * (1 / pi));
    return arriving;
}

HALATION_INLINE Float3 over(Float3 a, Float3 b) {
    return a * each(b, [](Float x) { return 1.f / max(x, 1e-4f); });
}

HALATION_LOOP Float3 sky_for_fibre(const StageEnvironment& environment, Float3 direction, int level) {
    if (environment.texels == nullptr) return splat(0.f);
    return panorama_level(environment, panorama_uv(environment, direction), level, 1.f);
}

}  // namespace

FibrePreview::FibrePreview(const StageData& stage, const StageFibre& fibre, Float3 position, Float3 tangent,
                           Float3 to_eye, Float3 color)
    : stage_(stage),
      position_(position),
      tangent_(tangent),
      to_eye_(to_eye),
      sideways_(normalize(cross(tangent, to_eye))),
      depths_(stage.strands->thicket, position),
      depth_scale_(rsqrt(1.f + square(depths_.towards(to_eye) * (1 / deepest_seen)))) {
    mirrored_ = forwards_ = backwards_ = splat(0.f);
    for (int i = 0; i < 2; ++i) {
        const float offset = i == 0 ? 0.28f : 0.82f;
        lobes_[i] = FibreLobes(
            *fibre.blurred, tangent, to_eye,
            sideways_ * offset + cross(sideways_, tangent) * std::sqrt(1 - offset * offset), color);
        const Float3* shares = lobes_[i].shares;
        mirrored_ += shares[lobe_r] * 0.5f;
        forwards_ += shares[lobe_tt] * 0.5f + shares[lobe_tts] * 0.3f;
        backwards_ +=
            (shares[lobe_trt] + shares[lobe_rest] + shares[lobe_trts]) * 0.5f + shares[lobe_tts] * 0.2f;
    }
}

Float3 FibrePreview::direct(const StageLight& light) const {
    const auto [to_light, strength] = arrival_at_fibre(light, position_);
    Float3 sum = splat(0.f);
    // The fibre's other half is the mirror image of this one.
    for (const FibreLobes& lobes : lobes_)
        sum += lobes.evaluate(to_light).value +
               lobes.evaluate(to_light - sideways_ * (2.f * dot(to_light, sideways_))).value;
    return sum * splat(light.intensity) * (0.25f * strength);
}

Float FibrePreview::unshadowed(const StageLight& light) const {
    return power_of_two(-1.442695f * depth_scale_ * depths_.towards(arrival(light, position_).to_light));
}

// Of the light that has kept its course through so many fibres.
[[gnu::noinline]] Float3 FibrePreview::passing(Float depth) const {
    return each(forwards_, [&](Float share) {
        return power_of_two(-1.442695f * depth_scale_ * depth * (1.f - kept_course * share));
    });
}

Float3 FibrePreview::indirect() const {
    const Float3 one = splat(1.f), turned = mirrored_ + backwards_;
    Float3 sum = splat(0.f), open = splat(0.f),
           mean = splat(0.f);  // The last is of radiance from all around.
    for (int i = 0; i < 8; ++i) {
        const Float3 share = passing(depths_.octants[i]) * 0.125f;
        const Vec3f direction = Vec3f(i & 1, i >> 1 & 1, i >> 2) - 0.5f;
        open += share,
            mean += share * sky_for_fibre(stage_.environment, splat(direction), panorama_level_count - 2);
    }
    for (const StageLight& light : std::span(stage_.lights, stage_.light_count)) {
        const auto [to_light, strength] = arrival_at_fibre(light, position_);
        const Float3 radiance = splat(light.intensity) * (strength * (1 / (4 * pi))),
                     share = passing(depths_.towards(to_light));
        const Float behind = 0.5f - 0.5f * dot(to_light, to_eye_);
        mean += radiance * share * lamps_spread;
        sum += radiance * (share - splat(unshadowed(light))) *
               (turned + forwards_ * (4.f * behind * square(behind)));
    }
    // Light turns about one and a half times on its way from one neighbourhood to the next.
    const Float3 each_turn = over(turned + forwards_ * (1 - kept_course), one - forwards_ * kept_course);
    const Float3 albedo =
        each(each_turn, [&](Float x) { return x * sqrt(x) * (1.f - lost_to_faces * depths_.walled); });
    const Float3 neighbours = over(albedo * mean, one - albedo * (one - open));

    const auto from = [&](Float3 direction, int level) {
        const Float3 share = passing(depths_.towards(direction));
        return share * sky_for_fibre(stage_.environment, direction, level) + (one - share) * neighbours;
    };
    const Float3 mirror = to_eye_ - tangent_ * (2.f * dot(to_eye_, tangent_));
    const auto on_cone = [&](float side) {
        const Float3 across = mirror - tangent_ * dot(mirror, tangent_);
        return from(mirror - across * 0.6f + cross(tangent_, across) * (0.9165f * side),
                    panorama_level_count - 4);
    };
    return sum + mirrored_ * (from(mirror, panorama_level_count - 4) + on_cone(-1) + on_cone(1)) * (1 / 3.f) +
           forwards_ * from(-to_eye_, panorama_level_count - 3) +
           backwards_ * from(mirror, panorama_level_count - 1);
}

void shade_ribbons(const StageData& stage, const ShadowData& shadows, const HitBatch& hits,
                   const RayGrid& rays, Float3* radiance, Float* alpha) {
    ShadingBatch batch(stage, hits.material, hits.vector_count());
    batch.find_surfaces(
        hits.instance, hits.triangle, [&](int i, const PlacedTriangle& triangle, Surface& surface) {
            const PixelRay ray =
                camera_ray(rays, load(&hits.x[i * lane_count]), load(&hits.y[i * lane_count]));
            interpolate_surface(batch.material, triangle, ray, false, surface);
        });
    batch.finishes.find(stage, batch.material, batch.surfaces, batch.count);
    for (int i = 0; i < batch.count; ++i) {
        const Surface& surface = batch.surfaces[i];
        const FibrePreview preview(stage, *batch.material.fibre, surface.position, surface.normal,
                                   surface.to_eye, batch.finishes.at(base_color, i));
        radiance[i] = batch.glow(i) + preview.indirect(), alpha[i] = 1.f;
        for (int index = 0; index < stage.light_count; ++index) {
            const StageLight& light = stage.lights[index];
            const Float3 direct = preview.direct(light);
            Float share = preview.unshadowed(light);
            if (shadows.maps) {
                share = min(share, unshadowed_share(shadows, index, surface.position,
                                                    arrival(light, surface.position).to_light,
                                                    largest(direct) > 0.f));
            }
            radiance[i] += direct * share;
        }
    }
}

}  // namespace halation::HALATION_TARGET
