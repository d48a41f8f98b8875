#include <halation/error.h>

#include <algorithm>
#include <numbers>

#include "core/parallel.h"
#include "jobs/bake/gauge.h"
#include "jobs/radiosity_settings.h"
#include "radiosity/light_rays.h"

namespace halation::baking {
namespace {

constexpr float white_nits_per_lux = std::numbers::inv_pi_v<float>;
// The patches are never seen, only gathered from, so their noise matters little.
constexpr int usual_patch_rays = 32;

bool has_any_light(const Lighting& lighting) {
    const auto shines = [](const StageLight& light) { return light.intensity != Vec3f(0); };
    const auto glows = [](const StageMaterial& material) {
        return emits(material) || material.unlit || material.has_baked_light;
    };
    const Stage& stage = lighting.stage;
    return std::ranges::any_of(stage.lights, shines) ||
           std::ranges::any_of(stage.materials.materials, glows) ||
           (lighting.emitters.data().sky && stage.environment.intensity > 0);
}

class LightGauge final : public Gauge {
public:
    LightGauge(const Kernels& kernels, Stage& stage, const Faces& faces, const RenderOptions& options,
               Pace& pace)
        : faces_(faces), lighting_(stage, kernels.light, options.accel) {
        if (!has_any_light(lighting_))
            throw Error(
                "nothing gives light, so there is none to bake; add a light or an env, or bake occlusion");
        std::optional<RadiositySettings> settings = settings_to_gather(options);
        if (!settings) return;
        if (std::ranges::count(chosen_options(options), "patch-rays") == 0) settings->rays = usual_patch_rays;
        settings->indirect_only = true;
        settings->carry_on = [&](double done) { return pace.carry_on(done); };
        solution_.emplace(lighting_, *settings);
        pace.carry_on_or_abandon(1);
    }

    [[nodiscard]] std::vector<Vec3f> soft(std::span<const Spot> spots, int samples,
                                          uint32_t seed) const override {
        if (!solution_) return direct(spots, samples, seed, LightRays::Find::direct_light, &FanLight::soft);
        std::vector<Vec3f> light = solution_->gather(receptors_at(spots), samples, Reach::soft, seed);
        for (Vec3f& value : light) value *= white_nits_per_lux;
        return light;
    }

    [[nodiscard]] std::vector<Vec3f> sharp(std::span<const Spot> spots) const override {
        if (lighting_.stage.lights.empty()) return {};
        return direct(spots, 1, 0, LightRays::Find::hard_light, &FanLight::hard);
    }

private:
    [[nodiscard]] std::vector<Receptor> receptors_at(std::span<const Spot> spots) const {
        std::vector<Receptor> receptors(spots.size());
        parallel_ranges(spots.size(), 2048, [&](size_t begin, size_t end) {
            for (size_t i = begin; i < end; ++i) receptors[i] = faces_.receptor(spots[i]);
        });
        return receptors;
    }

    [[nodiscard]] std::vector<Vec3f> direct(std::span<const Spot> spots, int samples, uint32_t seed,
                                            LightRays::Find find, Irradiance FanLight::* part) const {
        std::vector<Vec3f> light(spots.size(), Vec3f(0));
        send_fans(lighting_, receptors_at(spots), samples, seed, {.find = find},
                  [&](const LightRays& rays, size_t first, int fans) {
                      for (size_t i = 0; i < rays.light.size(); ++i)
                          light[first + i / fans] +=
                              (rays.light[i].*part).light * (white_nits_per_lux / float(fans));
                  });
        return light;
    }

    const Faces& faces_;
    const Lighting lighting_;
    std::optional<Radiosity> solution_;
};

}  // namespace

std::unique_ptr<Gauge> make_light_gauge(const Kernels& kernels, Stage& stage, const Faces& faces,
                                        const RenderOptions& options, Pace& pace) {
    return std::make_unique<LightGauge>(kernels, stage, faces, options, pace);
}

}  // namespace halation::baking
