#include "radiosity/lighting.h"

#include <algorithm>

#include "core/parallel.h"
#include "radiosity/light_rays.h"

namespace halation {
namespace {

void make_thin_and_clear(StageMaterial& glass) {
    glass.has_glass = glass.see_through = true;
    glass.shows_scenery = glass.solid = false;
    glass.scalars[roughness] = 0;
    for (ScalarMap& map : glass.scalar_maps) {
        for (int channel = 0; channel < 4; ++channel) {
            if (map.slots[channel] == roughness) map.scales[channel] = map.offsets[channel] = 0;
        }
    }
}

std::vector<uint8_t> strokes_of(const Stage& stage) {
    std::vector<uint8_t> is_stroke(stage.instances.size(), 1);
    std::fill_n(is_stroke.begin(), stage.fixed_instances, 0);
    return is_stroke;
}

}  // namespace

Lighting::PlainMaterials::PlainMaterials(Stage& stage)
    : materials_(stage.materials.materials), before_(materials_) {
    for (StageMaterial& material : materials_) {
        material.on_field = false;
        if (material.has_glass || material.shows_scenery) make_thin_and_clear(material);
    }
}

Lighting::PlainMaterials::~PlainMaterials() { std::ranges::copy(before_, materials_.begin()); }

Lighting::Lighting(Stage& lit, const LightKernels& light_kernels, Accel accel)
    : plain_materials_(lit),
      stage(lit),
      kernels(light_kernels),
      tracer(lit, accel, kernels.make_bvh, nullptr, strokes_of(lit)),
      emitters(lit) {}

void send_fans(const Lighting& lighting, std::span<const Receptor> points, int samples, uint32_t seed,
               LightRays settings, const OnFans& on_fans) {
    const int fans = (samples + LightRays::most_rays - 1) / LightRays::most_rays;
    settings.rays = (samples + fans - 1) / fans;
    parallel_ranges(points.size(), std::max(16384 / samples, 1), [&](size_t begin, size_t end) {
        LightRays rays = settings;
        for (size_t i = begin; i < end; ++i) {
            for (int fan = 0; fan < fans; ++fan)
                rays.fans.push_back({points[i], seed + uint32_t(i), uint32_t(fan * rays.rays)});
        }
        lighting.kernels.send_rays(lighting, rays);
        on_fans(rays, begin, fans);
    });
}

std::vector<Vec3f> direct_irradiance(const Lighting& lighting, std::span<const Receptor> points, int samples,
                                     uint32_t seed) {
    std::vector<Vec3f> irradiance(points.size(), Vec3f(0));
    send_fans(lighting, points, samples, seed, {.find = LightRays::Find::direct_light},
              [&](const LightRays& rays, size_t first, int fans) {
                  for (size_t i = 0; i < rays.light.size(); ++i)
                      irradiance[first + i / fans] +=
                          (rays.light[i].hard.light + rays.light[i].soft.light) / float(fans);
              });
    return irradiance;
}

}  // namespace halation
