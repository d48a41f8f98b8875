// Which render options are out of range, or contradict each other.
#include <halation/options.h>

#include "jobs/camera_options.h"
#include "jobs/option_list.h"
#include "jobs/settings.h"
#include "jobs/white_balance.h"

namespace halation {
namespace {

void refuse_together(bool both, std::string_view first, std::string_view second) {
    if (both) throw std::invalid_argument(fmt::format("{} cannot be combined with {}", first, second));
}

void check_aa_samples(Antialiasing aa, int count) {
    const bool multisampled = aa == Antialiasing::msaa,
               single = aa == Antialiasing::none || aa == Antialiasing::fxaa;
    if (multisampled ? count == 2 || count == 4 || count == 8 : single == (count == 1)) return;
    throw std::invalid_argument(fmt::format("aa {} takes {}, but aa-samples is {}",
                                            Text<Antialiasing>::print(aa),
                                            multisampled ? "2, 4 or 8 samples (ssaa takes more)"
                                            : single     ? "one sample"
                                                         : "2 samples or more",
                                            count));
}

void check_radiosity(const RenderOptions& options) {
    if (options.renderer != Renderer::radiosity) {
        if (options.iterations) throw std::invalid_argument("iterations needs renderer radiosity");
        if (options.show_patches) throw std::invalid_argument("show-patches needs renderer radiosity");
        return;
    }
    refuse_together(options.lod.has_value(), "lod", "renderer radiosity");
    refuse_together(options.iterations && limits_bounces(options), "iterations", "bounces");
    refuse_together(options.iterations && options.solver == RadiositySolver::direct, "iterations",
                    "solver direct");
}

void check_optics(const RenderOptions& options) {
    refuse_together(options.f_number && !options.iso && (options.ortho || options.panorama), "f-number",
                    "ortho or panorama, unless iso is given too");
    refuse_together(options.panorama && options.ground && options.renderer != Renderer::path, "panorama",
                    "ground, unless renderer is path");
    if (!bends_rays(options)) return;
    const std::string_view name = options.panorama ? "panorama" : "lens";
    refuse_together(options.renderer == Renderer::radiosity, name, "renderer radiosity");
    refuse_together(options.visibility == Visibility::painter, name, "visibility painter");
    refuse_together(options.diagnostic.has_value(), name, "diagnostic");
    refuse_together(options.light_field.has_value(), name, "light-field");
    refuse_together(std::ranges::count(options.layers, "flow") > 0, name, "the flow layer");
}

}  // namespace

void check_so_far(const RenderOptions& options) {
    option_list::for_each_option([&]<class T>(T RenderOptions::* member, const OptionDeclaration& option) {
        const OptionRange& range = option.range;
        if (range.holds(options.*member)) return;
        const std::string expected =
            range.limited() ? fmt::format("from {:g} to {:g}", range.low, range.high) : "finite";
        throw std::invalid_argument(
            fmt::format("{} must be {}, not {}", option.name, expected, Text<T>::print(options.*member)));
    });
    (void)balance_for(options);
    const bool file_camera = options.camera && options.camera != "auto";
    refuse_together(file_camera && (options.view || options.ortho || options.eye || options.target),
                    "one of the file's cameras", "view, ortho, eye or target");
    refuse_together(options.view && options.eye, "view", "eye");
    refuse_together(options.ortho && options.fov && !(options.eye && options.target), "ortho",
                    "fov, unless eye and target are given too");
    refuse_together(options.checkpoint && options.repeat > 1, "checkpoint", "repeat");
    if (options.eye && options.eye == options.target)
        throw std::invalid_argument("eye and target must differ");
    refuse_together(options.focal_length && options.fov, "focal-length", "fov");
    refuse_together(options.focal_length && options.ortho, "focal-length", "ortho");
    refuse_together(options.lens && (options.fov || options.focal_length || options.ortho), "lens",
                    "fov, focal-length or ortho");
    refuse_together(options.panorama && (options.fov || options.focal_length || options.lens ||
                                         options.ortho || options.view),
                    "panorama", "fov, focal-length, lens, ortho or view");
    refuse_together(options.panorama && (options.outlines || options.wireframe != Wireframe::off), "panorama",
                    "outlines or wireframe");
    if (options.blades == 1 || options.blades == 2)
        throw std::invalid_argument("blades must be 3 or more, or 0 for a round aperture");
}

void check(const RenderOptions& options) {
    check_together(options);
    if (options.iso) (void)camera_stops(options);
}

void check_together(const RenderOptions& options) {
    check_so_far(options);
    check_radiosity(options);
    check_optics(options);
    const std::string renderer = "renderer " + Text<Renderer>::print(options.renderer);
    const bool path = options.renderer == Renderer::path;

    refuse_together(bounces_light(options.renderer) && options.shadows == Switch::off, "shadows off",
                    renderer);
    refuse_together(bounces_light(options.renderer) && options.shading != Shading::pbr,
                    "shading " + Text<Shading>::print(options.shading), renderer);
    refuse_together(options.renderer != Renderer::raster && options.visibility == Visibility::painter,
                    "visibility painter", renderer);
    refuse_together(options.probe && options.renderer == Renderer::raster && options.shading != Shading::pbr,
                    "probe", "shading " + Text<Shading>::print(options.shading));
    if (options.aa_samples) check_aa_samples(options.aa, *options.aa_samples);
    // Its rays read many levels in each pixel.
    refuse_together(path && options.diagnostic == Diagnostic::mip_level, "diagnostic mip-level", renderer);
    refuse_together(options.diagnostic && options.checkpoint, "diagnostic", "checkpoint");
    // Beside an f-number it is one of a camera's settings, whose iso may be off; that gets a warning.
    if (!path && options.shutter > 0 && !options.iso && !options.f_number)
        throw std::invalid_argument(
            "shutter needs renderer path, to blur motion, or iso, to set the exposure");
    refuse_together(options.diagnostic == Diagnostic::shadow_map && options.shadows == Switch::off,
                    "diagnostic shadow-map", "shadows off");
    refuse_together(options.ground && options.shadows == Switch::off, "ground", "shadows off");
    if (!path && options.device != Device::cpu)
        throw std::invalid_argument("device cuda needs renderer path");
    if (!path && options.light != RenderOptions().light)
        throw std::invalid_argument("light needs renderer path");
    const int* bounce = std::get_if<int>(&options.light);
    if (bounce && *bounce > options.bounces)
        throw std::invalid_argument(fmt::format("light {0} needs bounces {0} or more", *bounce));
}

}  // namespace halation
