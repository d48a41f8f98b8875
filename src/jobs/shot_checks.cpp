#include "jobs/shot_checks.h"

#include <fmt/format.h>

#include <algorithm>

#include "jobs/camera_options.h"
#include "jobs/idle_options.h"
#include "jobs/metering.h"
#include "jobs/settings.h"
#include "jobs/solved_light.h"

namespace halation {
namespace {

void warn_of_camera(const Commission& commission, const StagedScene& staged, Frame& frame) {
    const RenderOptions& o = commission.options;
    const bool path = o.renderer == Renderer::path;
    const auto asks_for_radiosity = [](const Setting& s) {
        return s.name == "renderer" && s.text == "radiosity";
    };
    if (bends_rays(o) && !path && std::ranges::any_of(commission.scene.settings, asks_for_radiosity))
        frame.warnings.emplace_back(
            "the file's renderer radiosity takes no lens or panorama, so it is set aside; try renderer path");
    const Stage& stage = staged.stage;
    if (o.iso && frame.exposure < -4 && lit_by_studio(o) && stage.lights.empty() && !glows_above(stage, 1))
        frame.warnings.emplace_back(
            "the studio gives about one nit, which is black at this exposure; raise env-intensity, or add "
            "lights");
    const auto has_marks = [](const auto& entry) {
        return !entry.second.points.empty() || !entry.second.lines.empty();
    };
    if (o.panorama && std::ranges::any_of(stage.parts.strokes, has_marks))
        frame.warnings.emplace_back("a panorama leaves out points and lines");
}

}  // namespace

void check_shots(std::span<const Shot> shots, const Commission& commission) {
    const RenderOptions& o = commission.options;
    // A scene file that has such an option for its videos may still be drawn as a still.
    if (o.turntable && !is_from_file(commission.scene, "turntable"))
        throw std::invalid_argument("turntable needs a video or a sequence of frames, not one picture");
    for (const Shot& shot : shots) {
        if (shot.camera) check(*shot.camera);
        if (shot.flow_camera) check(*shot.flow_camera);
        if (!(std::abs(shot.metered_exposure.value_or(0)) < 127))
            throw std::invalid_argument("metered_exposure must be an earlier frame's exposure");
        if (shot.camera && (o.camera || o.view || o.ortho || o.eye || o.target || o.fov || o.focal_length))
            throw std::invalid_argument(
                "a camera of your own cannot be combined with camera, view, ortho, eye, target, fov or "
                "focal-length");
        if (!shot.flow_pose && !shot.flow_camera && std::ranges::count(o.layers, "flow") > 0)
            throw std::invalid_argument("the flow layer needs another pose or camera to lead to");
    }
    if (o.checkpoint && shots.size() > 1) throw std::invalid_argument("a checkpoint serves one picture only");
}

void add_warnings(const Commission& commission, const StagedScene& staged, const Shot& shot, Frame& frame) {
    const Stage& stage = staged.stage;
    const RenderOptions& options = commission.options;
    const auto needs_light = [](const StageMaterial& material) {
        return !material.unlit && !material.has_baked_light && material.colors[emission] == Vec3f(0);
    };
    if (!options.diagnostic && !stage.environment.data().texels && stage.lights.empty() &&
        std::ranges::any_of(stage.materials.materials, needs_light)) {
        if (!glows_above(stage, 0)) {
            frame.warnings.emplace_back(
                "nothing lights the model: it has no lights, and there is no environment");
        } else if (!bounces_light(options.renderer)) {
            frame.warnings.emplace_back(
                "nothing lights the model: glowing surfaces do so only with renderer path or radiosity");
        }
    } else if (is_solved_dark(options, staged) &&
               std::ranges::any_of(stage.materials.materials, needs_light)) {
        frame.warnings.emplace_back(
            "no light reaches any face: the lights are shut in or point away, or no face has any area");
    }
    if (options.renderer == Renderer::radiosity && stage.strands)
        frame.warnings.emplace_back(
            "hair has no part in a radiosity solution: it casts no shadow, and gets no light from faces");
    if (frame.dropped_samples > 0)
        frame.warnings.push_back(
            fmt::format("{} samples were not finite, and were dropped", frame.dropped_samples));
    const auto has_strays = [](const auto& entry) { return entry.second.without_strays.has_value(); };
    warn_of_idle_options(commission, staged, frame);
    warn_of_camera(commission, staged, frame);
    if ((!shot.camera || commission.continuity) && !options.eye &&
        std::ranges::any_of(stage.parts.strokes, has_strays))
        frame.warnings.emplace_back(
            "a few points lie far from their cloud, and automatic framing leaves them out");
}

}  // namespace halation
