#include <halation/error.h>
#include <halation/refocus.h>

#include <fmt/format.h>

#include <algorithm>

#include "core/parallel.h"
#include "jobs/camera_options.h"
#include "jobs/framing.h"
#include "jobs/picture.h"
#include "jobs/settings.h"
#include "jobs/warnings.h"
#include "stage/optics.h"

namespace halation {
namespace {

void check_for_light_field(const RenderOptions& options, Size size) {
    check(options);
    if (!options.layers.empty() || options.boxes || options.checkpoint || options.ortho)
        throw std::invalid_argument("light-field cannot be combined with layers, boxes, checkpoint or ortho");
    const Size grid = *options.light_field;
    if (double(grid.width * grid.height) * size.width * size.height <= LightField::most_rays) return;
    throw std::invalid_argument(
        fmt::format("light-field {}x{} at size {}x{} is over the limit of {} pixels in all", grid.width,
                    grid.height, size.width, size.height, LightField::most_rays));
}

// A scene file's lens would give way to light-field, and leave its camera with another view.
void refuse_bent_rays(const Scene& scene, RenderOptions options) {
    options.light_field.reset();
    if (!bends_rays(options) && bends_rays(with_settings(scene, options)))
        throw Error("a light field needs a thin lens, but this camera has a lens file or is a panorama");
}

// Returns where the views lie.
std::vector<Vec2d> lay_out(const View& middle, const Vec3d& origin, LightField& field) {
    if (!has_aperture(middle) || middle.is_distorted())
        throw Error("a light field needs a camera in perspective, without distortion");
    field.camera = camera_of(middle, origin);
    field.aperture = 2 * middle.optics->aperture_radius;
    field.focus = middle.optics->focus, field.focal_length = middle.optics->focal_length;
    std::vector<Vec2d> offsets(size_t(field.grid.width) * field.grid.height);
    for (int i = 0; i < int(offsets.size()); ++i)
        offsets[i] = view_offset(field, i % field.grid.width, i / field.grid.width);
    field.depth.resize(offsets.size() * middle.width * middle.height),
        field.linear.resize(field.depth.size());
    return offsets;
}

void keep_view(const Frame& frame, size_t index, LightField& field) {
    const auto first = ptrdiff_t(index * frame.linear.pixels.size());
    std::ranges::copy(frame.linear.pixels, field.linear.begin() + first);
    std::ranges::transform(std::get<LayerValues<float>>(frame.layers.front().values),
                           field.depth.begin() + first, [](float depth) { return depth > 0 ? depth : 0; });
    gather_warnings(frame.warnings, field.warnings);
}

}  // namespace

LightField render_light_field(LiveScene& scene, const RenderOptions& options,
                              const std::optional<Camera>& camera, const OnProgress& on_progress) {
    const RenderOptions asked = camera ? with_own_camera(options) : options;
    refuse_bent_rays(scene.scene(), asked);
    RenderOptions all = with_settings(scene.scene(), asked);
    if (scene.time()) all.time = options.time;  // set_time wins over a scene file.
    all.light_field = all.light_field.value_or(Size{5, 5}), all.f_number = all.f_number.value_or(2);
    check_for_light_field(all, camera ? camera->size : all.size);

    LightField field{.grid = *all.light_field, .f_number = *all.f_number, .tonemap = all.tonemap};
    if (const auto* color = std::get_if<Rgba8>(&all.background))
        field.background = *color, all.background = Background::transparent;
    all.layers = {"depth"};
    StagedScene& staged = Backstage::staged(scene);
    const size_t count = size_t(field.grid.width) * field.grid.height;
    size_t finished = 0;
    const auto place = [&](const View& middle) { return lay_out(middle, staged.stage.origin, field); };
    const auto keep = [&](size_t index, const Frame& frame) {
        keep_view(frame, index, field);
        if (!all.exposure && !all.iso) field.exposure = frame.exposure;
        if (!frame.stopped) ++finished;
        // It draws one view at a time. With noise of their own, they average out when they are refocused.
        if (all.renderer == Renderer::path) ++all.seed;
    };
    with_threads(all.threads, [&] {
        take_views({fastest<Kernels>(), scene.scene(), all, on_progress}, staged,
                   Backstage::environment(scene, all), {camera}, count, place, keep);
    });
    field.stopped = finished < count;
    if (field.stopped)
        field.warnings.push_back(fmt::format("stopped early, with {} of {} views", finished, count));
    return field;
}

}  // namespace halation
