#include <halation/color.h>
#include <halation/error.h>
#include <halation/view_factors.h>

#include <fmt/format.h>

#include "jobs/idle_options.h"
#include "jobs/picture.h"
#include "jobs/radiosity_settings.h"
#include "jobs/selection.h"
#include "jobs/timeline.h"
#include "jobs/view_factors/checks.h"
#include "jobs/view_factors/rounds.h"
#include "jobs/warnings.h"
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
    const auto half_from = [&](double start) {
        return [&, start](const Progress& progress) {
            return !on_progress || on_progress({start + progress.done / 2, progress.seconds_left});
        };
    };
    const std::vector<Receptor> receptors = receptors_for(sensors, lighting.stage);
    std::optional<Radiosity> solution;
    if (std::optional<RadiositySettings> settings = settings_to_gather(options)) {
        settings->carry_on = with_time_left(half_from(0));
        if (solution.emplace(lighting, *settings).stopped()) return;
    }
    light.rgb.resize(receptors.size());
    const auto read_sensor = [&](size_t i) {
        const std::span one(&receptors[i], 1);
        const auto seed = uint32_t(options.seed + i);
        light.rgb[i] = solution ? solution->gather(one, samples, Reach::whole, seed)[0]
                                : direct_irradiance(lighting, one, samples, seed)[0];
    };
    light.rgb.resize(in_rounds(receptors.size(), half_from(0.5), [&](size_t begin, size_t end) {
        parallel_for(end - begin, [&](size_t i) { read_sensor(begin + i); });
    }));
    for (const Vec3d& rgb : light.rgb) light.lux.push_back(luminance_of(rgb));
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
    RenderOptions asked = options.render;
    if (asked.iterations) asked.renderer = Renderer::radiosity;  // No other takes them.
    const RenderOptions render = with_settings(scene, asked);
    check(render);
    SensorLight light;
    with_threads(render.threads, [&] {
        staged.set_time(moment_of_still(scene, render));
        staged.update(scene, {.hidden = hidden_nodes(scene, render), .glass = Glass::traced});
        set_environment(staged.stage, load_environment(render), scene, render);
        const Lighting lighting(staged.stage, fastest<Kernels>().light, render.accel);
        factors::measure(lighting, sensors, options.samples, render, on_progress, light);
    });
    light.stopped = light.lux.size() < sensors.size();
    light.warnings = unheeded_in_pose(scene, options.render, "the light at sensors",
                                      {"env", "env-intensity", "env-rotation", "up", "bounces", "accel",
                                       "patches", "patch-rays", "solver", "iterations"});
    gather_warnings(staged.warnings, light.warnings);
    if (staged.stage.media) light.warnings.emplace_back("media are left out");
    const auto has_strokes = [&](const Instance& instance) {
        const Mesh& mesh = *staged.pose.meshes[instance.mesh];
        return !mesh.points.empty() || !mesh.lines.empty();
    };
    if (std::ranges::any_of(staged.pose.instances, has_strokes))
        light.warnings.emplace_back("points and lines are left out, so they shade no sensor");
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
