#include "jobs/picture.h"

#include <algorithm>
#include <cmath>

#include "color/srgb.h"
#include "core/parallel.h"
#include "jobs/framing.h"
#include "jobs/metering.h"
#include "jobs/stopwatch.h"
#include "raster/tiles.h"
#include "render/raster_frame.h"
#include "scene/validate.h"

namespace halation {
namespace {

bool lit_by_studio(const RenderOptions& options) { return options.env == decltype(options.env)(Sky::studio); }

Environment make_environment(const RenderOptions& options, const Mat3d& upright) {
    if (const auto* file = std::get_if<std::filesystem::path>(&options.env))
        return {load_linear_image(*file), upright};
    if (const auto* color = std::get_if<Vec3d>(&options.env)) {
        LinearImage even(1, 1);
        even.pixels[0] = Vec4d(*color, 1);
        return {even, upright};
    }
    return lit_by_studio(options) ? Environment::studio(upright) : Environment();
}

Film make_film(const RenderOptions& options, Pixels pixels, Frame& frame) {
    Film film{.exposure = float(std::exp2(frame.exposure)), .tonemap = options.tonemap};
    if (pixels != Pixels::linear)
        film.color = &(frame.color = ColorImage(options.size.width, options.size.height));
    if (pixels != Pixels::color)
        film.linear = &(frame.linear = LinearImage(options.size.width, options.size.height));
    if (const auto* color = std::get_if<Rgba8>(&options.background)) {
        film.backdrop = Backdrop::color;
        film.backdrop_color = Vec3d(srgb_to_linear(color->r / 255.0), srgb_to_linear(color->g / 255.0),
                                    srgb_to_linear(color->b / 255.0));
    } else if (std::get<Background>(options.background) == Background::env) {
        film.backdrop = Backdrop::environment;
    }
    return film;
}

double choose_exposure(const Kernels& kernels, RasterFrame preview, const RenderOptions& options,
                       Pixels pixels) {
    if (!options.exposure && pixels == Pixels::linear) return 0;
    if (const double* stops = options.exposure ? std::get_if<double>(&*options.exposure) : nullptr)
        return *stops;

    // The studio, and glows of up to one nit, are made for an exposure of 0; a dark model there is meant to
    // be dark.
    const auto glares = [](const StageMaterial& material) {
        return any(greaterThan(material.colors[emission], Vec3f(1)));
    };
    const bool has_own_light =
        !preview.stage.lights.empty() || std::ranges::any_of(preview.stage.materials.materials, glares);
    if (lit_by_studio(options) && !has_own_light) return 0;

    // The preview's size depends on the picture's shape alone, so that a thumbnail is exposed as a poster is.
    constexpr double preview_side = 192;
    View& view = preview.view;
    const double scale = preview_side / std::max(view.width, view.height);
    view.width = int(std::ceil(view.width * scale));
    view.height = int(std::ceil(view.height * scale));
    LinearImage image(view.width, view.height);
    preview.sample_count = 1;
    preview.film = {.linear = &image};
    kernels.draw_raster_frame(preview);
    return meter(image, !lit_by_studio(options));
}

Frame draw(const Kernels& kernels, const Scene& scene, const RenderOptions& options, Pixels pixels) {
    Stopwatch stopwatch;
    validate(scene);
    Frame frame;
    const Pose pose = rest_pose(scene);
    const Stage stage = prepare(
        scene, pose, make_environment(options, upright(options.up.value_or(scene.up))), frame.warnings);
    const Clusters clusters = make_clusters(stage.meshes);
    RasterFrame raster{stage,
                       clusters,
                       choose_view(scene, pose, stage, options),
                       options.aa == Antialiasing::msaa ? max_samples : 1,
                       {}};
    frame.exposure = choose_exposure(kernels, raster, options, pixels);
    raster.film = make_film(options, pixels, frame);
    frame.ms.prepare = stopwatch.lap();

    std::vector<double> times(options.repeat);
    for (double& time : times) {
        frame.blank = !kernels.draw_raster_frame(raster);
        time = stopwatch.lap();
    }
    std::ranges::sort(times);
    frame.ms.render = times[times.size() / 2];

    if (std::ranges::any_of(scene.meshes, [](const Mesh& mesh) { return !mesh.points.empty(); })) {
        frame.warnings.emplace_back("points are left out: only triangles are drawn");
    }
    return frame;
}

}  // namespace

Frame render_with(const Kernels& kernels, const Scene& scene, const RenderOptions& options, Pixels pixels) {
    check(options);
    Frame frame;
    with_threads(options.threads, [&] { frame = draw(kernels, scene, options, pixels); });
    return frame;
}

Frame render(const Scene& scene, const RenderOptions& options, Pixels pixels) {
    return render_with(*instruction_sets().front().kernels, scene, options, pixels);
}

}  // namespace halation
