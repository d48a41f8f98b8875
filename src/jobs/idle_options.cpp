#include "jobs/idle_options.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/files.h"
#include "image/codecs.h"
#include "jobs/camera_options.h"
#include "jobs/settings.h"
#include "jobs/shutter.h"
#include "jobs/timeline.h"
#include "scene/bodies.h"

namespace halation {
namespace {

struct IdleNotes {
    const Scene& scene;
    std::vector<std::string>& warnings;
    // A scene file serves stills, videos, bakes and diagnostics alike, so some of its settings are always
    // idle.
    bool spares_file = true;

    void say(bool is_idle, std::string_view option, std::string_view text) const {
        if (is_idle && !(spares_file && is_from_file(scene, option))) warnings.emplace_back(text);
    }
    void does_nothing(bool is_idle, std::string_view option, std::string_view reason) const {
        if (is_idle) say(true, option, fmt::format("{} does nothing {}", option, reason));
    }
};

void note_rest_pose(const RenderOptions& o, const IdleNotes& notes) {
    notes.say(o.animation.has_value(), "animation",
              "a still shows the rest pose; give a time to see the animation");
    notes.does_nothing(o.loop == Switch::on, "loop", "in the rest pose; give a time");
}

void note_idle_time(const Commission& commission, const StagedScene& staged, const IdleNotes& notes) {
    const RenderOptions& o = commission.options;
    notes.does_nothing(o.loop == Switch::on && staged.time() && has_simulation(notes.scene), "loop",
                       "in a scene with bodies");
    notes.does_nothing(o.time > 0 && !staged.time() && !o.turntable, "time", where_nothing_moves);
    if (commission.continuity || o.time) return;  // A still with a time is its sequence's first frame.
    constexpr std::string_view in_still = "in a still; write a video or numbered frames";
    notes.does_nothing(o.duration.has_value(), "duration", in_still);
    notes.does_nothing(o.fps != RenderOptions().fps, "fps", in_still);
    if (!staged.time()) return note_rest_pose(o, notes);
    notes.does_nothing(
        o.animation && find_animation(notes.scene.animations, *o.animation) != staged.time()->animation,
        "animation", "without a time, since the scene has been set to another");
}

void note_idle_shutter(const Commission& commission, const StagedScene& staged, const IdleNotes& notes) {
    const RenderOptions& o = commission.options;
    if (!(o.shutter > 0)) return;
    const bool path = o.renderer == Renderer::path;
    const IdleNotes all{notes.scene, notes.warnings, o.diagnostic.has_value()};
    all.say(!path && !o.iso, "shutter",
            "the shutter does nothing: it needs renderer path to blur motion, or iso to set the exposure");
    all.say(!path && o.iso && Shutter::blurs(commission, staged), "shutter",
            "the shutter sets the exposure, but only renderer path blurs motion");
    notes.say(path && !o.iso && !staged.time() && !commission.continuity, "shutter",
              "nothing moves in the rest pose, so the shutter blurs nothing");
}

// `size` is the picture's, which a caller's own camera may have set.
void note_idle_lens(const RenderOptions& o, Size size, const IdleNotes& notes) {
    const bool is_pinhole = (!o.f_number && !o.lens) || o.ortho || o.panorama;
    const bool path = o.renderer == Renderer::path;
    // Focusing narrows the view of a camera that has a place of its own.
    const bool breathes = o.focal_length && (o.eye || camera_index(notes.scene.cameras, o));
    notes.say(is_pinhole && o.focus && !breathes, "focus",
              "everything is in focus: depth of field needs f-number, and perspective");
    notes.say(is_pinhole && o.blades > 0, "blades",
              "blades shape nothing: depth of field needs f-number, and perspective");
    notes.does_nothing(o.light_field && o.blades > 0 && !is_from_file(notes.scene, "light-field"), "blades",
                       "in a light field; give it to refocus");
    notes.does_nothing((is_pinhole || path) && std::ranges::count(o.given, "aperture-samples") > 0,
                       "aperture-samples", path ? "in renderer path; raise spp" : "without depth of field");
    if (o.sensor == RenderOptions().sensor || !is_pinhole || o.focal_length) return;
    const double width_in_shape = size.height * o.sensor.x / o.sensor.y;
    notes.does_nothing(o.panorama || std::abs(width_in_shape - size.width) > 1 + o.sensor.x / o.sensor.y,
                       "sensor", "at this size without focal-length, lens or f-number");
}

// A scene file's lights turn env off unasked, so its own settings are worth a warning too.
void note_idle_sky(const RenderOptions& o, bool is_turned, std::vector<std::string>& warnings) {
    if (o.env != decltype(o.env)(Sky::none)) return;
    if (o.env_intensity != 1) warnings.emplace_back("env-intensity does nothing, since env is none");
    if (o.env_rotation != 0 && !is_turned)
        warnings.emplace_back("env-rotation does nothing, since env is none");
}

// As a baked model is.
bool is_all_unlit(const StageMaterials& staged) {
    return !staged.of_mesh.empty() &&
           std::ranges::all_of(staged.of_mesh, [&](int32_t i) { return staged.materials[i].unlit; });
}

void note_idle_film(const RenderOptions& o, const StagedScene& staged, const Frame& frame,
                    const IdleNotes& notes) {
    notes.does_nothing(o.tonemap == Tonemap::aces && frame.color.pixels.empty(), "tonemap",
                       "in a linear output");
    if ((!o.diagnostic && o.shading != Shading::unlit && !is_all_unlit(staged.stage.materials)) ||
        o.background == decltype(o.background)(Background::env))
        return;
    const std::string_view reason = o.diagnostic                  ? "beside diagnostic"
                                    : o.shading == Shading::unlit ? "beside shading unlit"
                                                                  : "where every material is unlit";
    const double* stops = o.exposure ? std::get_if<double>(&*o.exposure) : nullptr;
    notes.does_nothing(stops != nullptr && *stops != 0, "exposure", reason);
    notes.does_nothing(o.iso.has_value(), "iso", reason);
    notes.does_nothing(o.env_intensity != 1 && !o.ground && o.env != decltype(o.env)(Sky::none),
                       "env-intensity", reason);
    notes.does_nothing(o.tonemap == Tonemap::aces && !frame.color.pixels.empty(), "tonemap", reason);
    notes.does_nothing(o.white_balance.has_value(), "white-balance", reason);
}

void note_idle_in_diagnostic(const RenderOptions& o, const IdleNotes& notes) {
    constexpr std::string_view reason = "beside diagnostic";
    notes.does_nothing(o.ground && o.diagnostic != Diagnostic::shadow_map, "ground", reason);
    notes.does_nothing(o.f_number && !o.iso && !o.light_field, "f-number", reason);
    notes.does_nothing(o.shutter > 0 && !o.iso && o.renderer == Renderer::path, "shutter", reason);
    notes.does_nothing(o.shading != Shading::pbr, "shading", reason);
    notes.does_nothing(o.probe.has_value(), "probe", reason);
    notes.does_nothing(o.light != RenderOptions().light, "light", reason);
    notes.does_nothing(o.show_patches, "show-patches", reason);
}

}  // namespace

void warn_of_idle_options(const Commission& commission, const StagedScene& staged, Frame& frame) {
    const RenderOptions& o = commission.options;
    const IdleNotes notes{commission.scene, frame.warnings};
    if (has_lost_renderer(commission.scene, o))
        frame.warnings.emplace_back(
            "the file's renderer does not go with these options, so the rasterizer drew this");
    note_idle_time(commission, staged, notes);
    note_idle_shutter(commission, staged, notes);
    const IdleNotes all{commission.scene, frame.warnings, o.diagnostic.has_value()};
    const bool has_own_lens =
        is_from_file(commission.scene, "f-number") || is_from_file(commission.scene, "lens");
    // If that is idle, it was the user who took it away.
    note_idle_lens(o, frame.camera.size, has_own_lens ? notes : all);
    note_idle_sky(o, commission.continuity && o.turntable, frame.warnings);
    note_idle_film(o, staged, frame, notes);
    if (o.diagnostic) note_idle_in_diagnostic(o, notes);
    all.does_nothing(o.probe && o.shading != Shading::pbr, "probe", "without shading pbr");
    notes.does_nothing(o.shadow_size && o.shadows == Switch::off && !o.diagnostic, "shadow-size",
                       "with shadows off");
    notes.does_nothing(o.checkpoint && o.renderer != Renderer::path, "checkpoint", "without renderer path");
}

std::vector<std::string> unheeded_in_saving(const SaveOptions& options, std::string_view extension,
                                            std::span<const std::string> layers) {
    const std::optional<OutputFormat> format = output_format(name_with(extension));
    const auto is_scaled = [](const std::string& name) { return name == "depth" || name == "distance"; };
    if (options.depth_scale == SaveOptions().depth_scale ||
        (format && !format->linear && std::ranges::any_of(layers, is_scaled)))
        return {};
    return {"depth-scale does nothing without a PNG of depth or distance"};
}

std::vector<std::string> unheeded_options(const Scene& scene, const RenderOptions& given,
                                          std::string_view work, std::span<const std::string_view> heeded) {
    std::vector<std::string> warnings;
    const IdleNotes notes{scene, warnings};
    const std::vector<std::string> chosen = chosen_options(given);
    for (const std::string& option : std::set(chosen.begin(), chosen.end()))
        notes.does_nothing(std::ranges::count(heeded, option) == 0, option, fmt::format("in {}", work));
    return warnings;
}

std::vector<std::string> unheeded_in_pose(const Scene& scene, const RenderOptions& given,
                                          std::string_view work, std::vector<std::string_view> heeded) {
    heeded.insert(heeded.end(), {"show", "hide", "time", "animation", "loop", "seed", "threads"});
    std::vector<std::string> warnings = unheeded_options(scene, given, work, heeded);
    const RenderOptions all = with_settings(scene, given);
    const IdleNotes notes{scene, warnings};
    if (!all.time) note_rest_pose(all, notes);
    notes.does_nothing(all.time > 0 && !moment_of_still(scene, all), "time", where_nothing_moves);
    if (std::ranges::count(heeded, "env") > 0) note_idle_sky(all, false, warnings);
    return warnings;
}

}  // namespace halation
