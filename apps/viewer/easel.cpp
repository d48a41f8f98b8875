#include "easel.h"

#include <halation/kinematics.h>
#include <halation/simulation.h>
#include <halation/video.h>

#include <algorithm>
#include <cmath>

namespace halation::viewer {
namespace {

constexpr int draft_bounces = 3;

struct Abandoned {};

// Doubling, and then whole rounds of 16: each step is worth a look, and none is long.
int next_samples(int samples) {
    if (samples < 16) return std::clamp(2 * samples, 1, 16);
    return 16 * (samples / 16 + std::clamp(samples / 32, 1, 4));
}

bool uses_file_camera(const Scene& scene, const RenderOptions& o) {
    return o.camera ? o.camera != "auto"
                    : !scene.cameras.empty() && !o.view && !o.ortho && !o.eye && !o.target;
}

// Layers are the same in every renderer, so the quickest one finds them.
void choose_layers_alone(RenderOptions& options) {
    options.renderer = Renderer::raster, options.device = Device::cpu;
    options.iterations.reset(), options.show_patches = false;
    options.aa = Antialiasing::none, options.aa_samples.reset();
    options.ground = false, options.light = LightPart::all, options.shadows = Switch::on,
    options.shutter.reset();
    options.iso.reset(), options.f_number.reset(), options.blades.reset(), options.aperture_samples = 1;
}

void make_draft(const Wish& wish, RenderOptions& options) {
    for (int* side : {&options.size.width, &options.size.height})
        *side = int(std::ceil(*side * *wish.draft_scale));
    if (options.background == RenderOptions().background) options.background = wish.backdrop;
    options.aperture_samples = 1;  // The middle of the aperture: a draft is sharp.
    if (wish.jagged) options.aa = Antialiasing::none, options.aa_samples.reset();
    // Metering needs all the light, and `light` may ask for a late bounce.
    const bool will_meter = is_metered(options) && !wish.metered_exposure;
    if (!will_meter && options.renderer != Renderer::radiosity && options.light == RenderOptions().light)
        options.bounces = std::min(options.bounces, draft_bounces);
}

}  // namespace

std::optional<Drawn> Easel::draw(Model& model, const Wish& wish) try {
    const uint64_t ticket = urgent_wishes_ += wish.urgent ? 1 : 0;
    const std::scoped_lock turn(turn_);
    if (urgent_wishes_ != ticket) return std::nullopt;

    Drawn drawn{.options = with_settings(model.live.scene(), options_of(wish.flags))};
    check(drawn.options);
    drawn.by_file_camera = uses_file_camera(model.live.scene(), drawn.options);
    RenderOptions options = drawn.options;
    options.boxes = false, options.repeat = 1, options.time_limit.reset();  // A scene file may have set them.
    const auto add_layer = [&](const char* name) {
        if (std::ranges::count(options.layers, name) == 0) options.layers.emplace_back(name);
    };
    if (wish.flags.contains("layers")) {
        choose_layers_alone(options);
        add_layer("id");
    } else {
        options.layers.clear();
    }
    if (wish.draft_scale && drawn.by_file_camera) add_layer("depth");
    if (wish.draft_scale) make_draft(wish, options);
    if (options.renderer == Renderer::path)
        drawn.samples = options.spp =
            wish.draft_scale ? 1 : std::min(next_samples(wish.samples), options.spp);
    drawn.finished = !wish.draft_scale && options.spp == drawn.options.spp;
    // Open Image Denoise is slow, and cannot be interrupted.
    if (!drawn.finished && options.denoise != Denoise::off) options.denoise = Denoise::builtin;

    const Shot shot{.metered_exposure = wish.metered_exposure, .progressive = !wish.draft_scale};
    drawn.frame = model.live.render(shot, options, Pixels::color, [&](const Progress& /*progress*/) {
        if (!wish.draft_scale && urgent_wishes_ != ticket) throw Abandoned();
        return true;
    });
    return drawn;
} catch (const Abandoned&) {
    return std::nullopt;
}

Drawn Easel::frame_animation(Model& model, const Flags& flags) {
    constexpr double steps = 60;
    const std::scoped_lock turn(turn_);
    const Scene& scene = model.live.scene();
    Drawn drawn{.options = with_settings(scene, options_of(flags))};
    RenderOptions options = drawn.options;
    choose_layers_alone(options);
    const double length =
        playing_time(scene, moment_in(scene, options.animation, 0.0).value_or(Moment()).animation);
    options.fps = std::clamp(steps / length, 0.01, 1000.0);
    options.time = 0, options.duration = (steps + 1) / options.fps;
    options.turntable = false, options.loop = Switch::off, options.exposure = 0.0, options.layers.clear();
    bool has_one = false;
    render_frames(
        model.live, options, Pixels::color,
        [&](size_t /*number*/, Frame frame) { drawn.frame = std::move(frame), has_one = true; },
        [&](const Progress& /*progress*/) { return !has_one; });
    return drawn;
}

}  // namespace halation::viewer
