#include "jobs/offscreen.h"

#include <fmt/format.h>

#include "jobs/camera_options.h"
#include "jobs/output_files.h"

namespace halation {
namespace {

// Without what concerns only the frame's own camera and output, or how long it may take.
RenderOptions offscreen_options(RenderOptions options) {
    const RenderOptions defaults;
    options.size = defaults.size, options.layers = {}, options.boxes = false;
    options.camera = {}, options.view = {}, options.ortho = false;
    options.eye = options.target = {}, options.fov = {};
    options = as_pinhole(std::move(options));
    options.shutter = {}, options.light = defaults.light, options.exposure = {};
    if (options.aa != Antialiasing::none) options.aa = Antialiasing::msaa;
    options.aa_samples = {}, options.white_balance = {};
    // Then going on to more samples, from a checkpoint or in the viewer, does not change the textures.
    options.spp = 16, options.denoise = Denoise::builtin, options.adaptive = Switch::off;
    options.time_limit = {}, options.checkpoint = {}, options.threads = 0, options.repeat = 1;
    if (options.renderer != Renderer::path) options.seed = 0;
    return options_for({.linear = false, .has_alpha = false}, std::move(options));
}

std::string text_of(const RenderOptions& options) {
    static const std::vector<OptionInfo> all = describe_options();
    std::string text;
    for (const OptionInfo& option : all) text += option.get(options) + '\0';
    return text;
}

}  // namespace

Offscreen::Offscreen(const Commission& commission, StagedScene& staged, bool traced)
    : commission_(commission),
      staged_(staged),
      traced_(traced),
      screens_(find_screens(commission.scene, staged.stage)),
      probe_site_(find_probe_site(commission, staged)) {
    show(plain_pictures(commission.scene, screens_, {128, 128, 128, 255}), staged.stage);
}

void Offscreen::draw(double exposure, Size size) {
    Stage& stage = staged_.stage;
    const RenderOptions options = offscreen_options(commission_.options);
    const int probe_side = probe_site_ ? std::clamp(std::min(size.width, size.height) / 3, 64, 512) : 0;
    std::string conditions = fmt::format("{} {} {} {} {} {}", exposure, stage.environment.intensity,
                                         stage.time, probe_side, traced_, text_of(options));
    std::shared_ptr<const OffscreenPictures>& kept = staged_.offscreen;
    if (!kept || kept->conditions != conditions ||
        kept->sky.data().texels != stage.environment.data().texels) {
        OffscreenPictures drawn = draw_anew(options, exposure, probe_side);
        drawn.conditions = std::move(conditions);
        kept = std::make_shared<OffscreenPictures>(std::move(drawn));
        staged_.samples = {};
    }
    show(kept->cameras, stage);
    if (kept->probe && probe_site_) reflectors_.emplace(staged_, *probe_site_, *kept->probe);
}

// The cameras see the probe's reflections, and the probe sees their pictures.
OffscreenPictures Offscreen::draw_anew(const RenderOptions& options, double exposure, int probe_side) {
    const OnProgress quiet;
    const Commission commission = commission_.with(options, quiet);
    OffscreenPictures drawn{.sky = staged_.stage.environment};
    if (!screens_.empty()) {
        std::optional<Reflectors> reflectors;
        if (probe_site_)
            reflectors.emplace(staged_, *probe_site_,
                               draw_probe(commission, staged_, *probe_site_, probe_side));
        drawn.cameras = draw_camera_pictures(commission, staged_, screens_, traced_, exposure);
    }
    if (probe_site_) drawn.probe = draw_probe(commission, staged_, *probe_site_, probe_side);
    return drawn;
}

}  // namespace halation
