#include "jobs/solved_light.h"

#include <isa-l/crc64.h>

#include <algorithm>

#include "jobs/metering.h"
#include "jobs/radiosity_settings.h"
#include "scene/patterns.h"

namespace halation {

struct SolvedLight {
    struct Kept {
        uint64_t conditions = 0;
        Environment sky;
        std::unique_ptr<Radiosity> solution;
    };
    std::array<Kept, 2> kept;  // For each Fineness.
    PatchLight last;
    bool is_dark = false;
};

namespace {

RadiositySettings settings_to_draw(const RenderOptions& options, Fineness fineness) {
    if (fineness == Fineness::for_metering) {
        // Its iterations are bounded, so that a room which never settles is still metered.
        return {.patches = 1500, .rays = 64, .iterations = 16, .indirect_only = true};
    }
    RadiositySettings settings = radiosity_settings(options);
    settings.show_patches = options.show_patches;
    return settings;
}

bool is_even(const StageEnvironment& sky) {
    if (!sky.texels) return true;
    for (int y = 0; y < int(sky.levels->height); ++y) {
        const std::span row(sky.texels + size_t(y) * sky.levels->row_length, size_t(sky.levels->width));
        if (std::ranges::any_of(row, [&](const Vec4f& texel) { return texel != *sky.texels; })) return false;
    }
    return true;
}

// Of all that a solution depends on, but for the sky's texels. So an animation that moves only a camera is
// solved once.
uint64_t conditions_of(const Scene& scene, const StagedScene& staged, const RadiositySettings& settings) {
    uint64_t sum = 0;
    const auto add = [&](const auto&... values) {
        ((sum = crc64_ecma_refl(sum, reinterpret_cast<const unsigned char*>(&values), sizeof values)), ...);
    };
    const Stage& stage = staged.stage;
    add(settings.patches.value_or(0), settings.rays, settings.solver, settings.iterations.value_or(0),
        settings.seed, settings.show_patches, stage.texture_filter, stage.environment.intensity);
    if (const StageEnvironment sky = stage.environment.data(); !is_even(sky)) add(sky.axes);
    for (const StageLight& light : stage.lights) {
        add(light.kind, light.position, light.backward, light.intensity, light.inverse_range_squared,
            light.cone_scale, light.cone_offset, light.half_edges);
    }
    for (const StageInstance& instance : std::span(stage.instances).first(stage.fixed_instances))
        add(instance, stage.meshes.meshes[instance.mesh].version);
    if (staged.time() && (drifts(scene) || !staged.pose.animated_materials.empty()))
        add(staged.time()->animation, stage.time);
    return sum;
}

}  // namespace

bool solve_light(const Commission& commission, StagedScene& staged, Fineness fineness) {
    if (commission.options.renderer != Renderer::radiosity || commission.options.diagnostic) return true;
    if (!staged.solved_light) staged.solved_light = std::make_shared<SolvedLight>();
    SolvedLight& solved = *staged.solved_light;
    SolvedLight::Kept& kept = solved.kept[size_t(fineness)];
    Stage& stage = staged.stage;
    RadiositySettings settings = settings_to_draw(commission.options, fineness);
    const uint64_t conditions = conditions_of(commission.scene, staged, settings);
    if (!kept.solution || kept.solution->stopped() || kept.conditions != conditions ||
        kept.sky.data().texels != stage.environment.data().texels) {
        if (commission.on_progress && fineness == Fineness::for_pictures)
            settings.carry_on = with_time_left(commission.on_progress);
        solved.last = {}, kept = {};
        const Lighting lighting(stage, commission.kernels.light, commission.options.accel);
        kept = {conditions, stage.environment, std::make_unique<Radiosity>(lighting, settings)};
    }
    solved.last = kept.solution->data(), solved.is_dark = kept.solution->is_dark();
    return !kept.solution->stopped();
}

Fineness fineness_to_meter(const RenderOptions& options, const Stage& stage) {
    constexpr float strong = 50;
    const auto is_strong = [](const StageLight& light) { return brightness_of(light.intensity) > strong; };
    const bool may_fill = lit_by_studio(options) &&
                          (glows_above(stage, strong) || std::ranges::any_of(stage.lights, is_strong));
    return may_fill || options.iterations ? Fineness::for_metering : Fineness::for_pictures;
}

const PatchLight* solved_light(const RenderOptions& options, const StagedScene& staged) {
    const bool has_one =
        options.renderer == Renderer::radiosity && staged.solved_light && staged.solved_light->last.vertices;
    return has_one ? &staged.solved_light->last : nullptr;
}

bool is_solved_dark(const RenderOptions& options, const StagedScene& staged) {
    return solved_light(options, staged) && staged.solved_light->is_dark;
}

}  // namespace halation
