#include <halation/error.h>
#include <halation/view_factors.h>

#include <fmt/format.h>

#include "jobs/picture.h"
#include "jobs/settings.h"
#include "jobs/timeline.h"
#include "jobs/view_factors/checks.h"
#include "jobs/view_factors/rounds.h"
#include "radiosity/solution.h"
#include "scene/validate.h"

namespace halation::factors {
namespace {

void check_sensors(std::span<const Sensor> sensors) {
    for (size_t i = 0; i < sensors.size(); ++i) {
        if (!is_finite(sensors[i].position))
            throw std::invalid_argument(fmt::format("positions[{}] is not finite", i));
        if (!is_finite(sensors[i].normal) || sensors[i].normal == Vec3d(0))
            throw std::invalid_argument(fmt::format("normals[{}] is zero or not finite", i));
    }
}

// Sensors are often put right on a floor or a desk, which must not shade them.
std::vector<Receptor> receptors_for(std::span<const Sensor> sensors, const Stage& stage) {
    const double size = stage.bounds.empty() ? 0 : length(stage.bounds.size());
    std::vector<Receptor> receptors;
    receptors.reserve(sensors.size());
    for (const Sensor& sensor : sensors) {
        const Vec3d spans = abs(sensor.normal), position = sensor.position - stage.origin;
        const Vec3d normal = normalize(sensor.normal / std::max({spans.x, spans.y, spans.z}));
        if (length(position) > 1e15)
            throw Error(fmt::format("sensor {} is too far from the scene", receptors.size() + 1));
        receptors.push_back({.position = position + normal * (2e-6 * size), .normal = normal});
    }
    return receptors;
}

void measure(const Lighting& lighting, std::span<const Sensor> sensors, int samples,
             const RenderOptions& options, const OnProgress& on_progress, SensorLight& light) {
    // Half of the progress is the solution's, and half the sensors'.
    const auto report = [&](double done, double seconds_left) {
        return !on_progress || on_progress({done / 2, seconds_left});
    };
    const std::vector<Receptor> receptors = receptors_for(sensors, lighting.stage);
    RadiositySettings settings{options.patches, options.patch_rays, options.solver, options.iterations,
                               uint32_t(options.seed)};
    settings.carry_on = [&, stopwatch = Stopwatch(), seconds = 0.0](double done) mutable {
        seconds += stopwatch.lap() / 1000;
        return report(done, done > 0 ? seconds * (1 - done) / done : 0);
    };
    const Radiosity solution(lighting, settings);
    if (solution.stopped()) return;
    light.rgb.resize(receptors.size());
    // One at a time, since the order in which gather adds up a point's rays depends on the points beside it.
    const auto read_sensor = [&](size_t i) {
        light.rgb[i] =
            solution.gather({&receptors[i], 1}, samples, Reach::whole, uint32_t(options.seed + i))[0];
    };
    light.rgb.resize(in_rounds(
        receptors.size(),
        [&](const Progress& progress) { return report(1 + progress.done, progress.seconds_left); },
        [&](size_t begin, size_t end) {
            parallel_for(end - begin, [&](size_t i) { read_sensor(begin + i); });
        }));
    for (const Vec3d& rgb : light.rgb) light.lux.push_back(dot(rgb, Vec3d(0.2126, 0.7152, 0.0722)));
}

}  // namespace

void check_options(const SensorOptions& options) {
    if (options.samples < 1 || options.samples > 1 << 24)
        throw std::invalid_argument(
            fmt::format("samples must be from 1 to {}, not {}", 1 << 24, options.samples));
}

}  // namespace halation::factors

namespace halation {

SensorLight irradiance(const Scene& scene, std::span<const Sensor> sensors, const SensorOptions& options,
                       const OnProgress& on_progress) {
    factors::check_options(options);
    factors::check_sensors(sensors);
    StagedScene staged;
    staged.check(scene);
    const RenderOptions render = with_settings(scene, options.render);
    check(render);
    SensorLight light;
    with_threads(render.threads, [&] {
        staged.set_time(moment_of_still(scene, render));
        staged.update(scene, needs_of(scene, render, true));
        set_environment(staged.stage, load_environment(render), scene, render);
        const Lighting lighting(staged.stage, fastest<Kernels>().light, render.accel);
        factors::measure(lighting, sensors, options.samples, render, on_progress, light);
    });
    light.stopped = light.lux.size() < sensors.size();
    light.warnings = staged.warnings;
    if (staged.stage.media) light.warnings.emplace_back("media are left out");
    if (lit_by_studio(render) && render.env_intensity > 0 &&
        std::ranges::count(chosen_options(render), "env") == 0)
        light.warnings.emplace_back(
            "the built-in studio's light is counted; set env to a sky of your own, or to none");
    if (!light.lux.empty() && std::ranges::max(light.lux) == 0)
        light.warnings.emplace_back(
            "no light reaches any sensor; see that there is some, and that the sensors are "
            "in the model's units and axes");
    return light;
}

}  // namespace halation
