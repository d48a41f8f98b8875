#include "jobs/picture.h"

#include <halation/transform.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "color/srgb.h"
#include "core/parallel.h"
#include "jobs/framing.h"
#include "jobs/metering.h"
#include "jobs/selection.h"
#include "jobs/stopwatch.h"
#include "scene/validate.h"
#include "stage/strokes.h"

namespace halation {
namespace {

bool lit_by_studio(const RenderOptions& options) {
    const Sky* sky = std::get_if<Sky>(&options.env);
    return sky && *sky == Sky::studio;
}

Drawing drawing_of(const RenderOptions& options) {
    const Edges edges = options.wireframe != Wireframe::off ? Edges::all
                        : options.outlines                  ? Edges::sharp
                                                            : Edges::none;
    return {options.wireframe != Wireframe::only, edges};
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

bool glows_above(const Stage& stage, float nits) {
    return std::ranges::any_of(stage.materials.materials, [nits](const StageMaterial& material) {
        return any(greaterThan(material.colors[emission], Vec3f(nits)));
    });
}

// Whether the studio is sure to light what the camera sees. Walls keep it out of a path-traced room.
bool studio_reaches(const Stage& stage, const View& view, const RenderOptions& options) {
    const Vec3d eye = Vec3d(view.camera_to_stage[3]) + stage.origin;
    const bool indoors = options.renderer == Renderer::path &&
                         all(lessThan(stage.bounds.min, eye) && lessThan(eye, stage.bounds.max));
    return lit_by_studio(options) && !indoors;
}

// One under the other. Their size depends on the picture's shape alone, so that a thumbnail is exposed as a
// poster is.
LinearImage previews(const Painter& painter, std::span<const View> views) {
    LinearImage all;
    for (View view : views) {
        const double scale = 160.0 / std::max(view.width, view.height);
        all.width = view.width = int(std::ceil(view.width * scale));
        all.height += view.height = int(std::ceil(view.height * scale));
        const LinearImage preview = painter.preview(view);
        all.pixels.insert(all.pixels.end(), preview.pixels.begin(), preview.pixels.end());
    }
    return all;
}

double meter_exposure(const Painter& painter, Stage& stage, std::span<const View> views,
                      const RenderOptions& options) {
    // The studio, and glows of up to one nit, are made for an exposure of 0; a dark model there is meant to
    // be dark.
    const bool in_studio = studio_reaches(stage, views.front(), options);
    if (in_studio && stage.lights.empty() && !glows_above(stage, 1)) return 0;

    const double stops = meter(previews(painter, views), !in_studio);
    // Beside sunlight in lux the studio would be nothing, and the shaded sides black; it stays on as a fill
    // light.
    constexpr double fill_stops = -2;
    if (lit_by_studio(options) && stops < fill_stops)
        stage.environment.intensity = float(std::exp2(fill_stops - stops));
    return stops;
}

void add_warnings(const Stage& stage, Renderer renderer, Frame& frame) {
    const auto needs_light = [](const StageMaterial& material) {
        return !material.unlit && material.colors[emission] == Vec3f(0);
    };
    if (!stage.environment.data().texels && stage.lights.empty() &&
        std::ranges::any_of(stage.materials.materials, needs_light)) {
        if (!glows_above(stage, 0)) {
            frame.warnings.emplace_back(
                "nothing lights the model: it has no lights, and there is no environment");
        } else if (renderer != Renderer::path) {
            frame.warnings.emplace_back(
                "nothing lights the model: glowing surfaces do so only with renderer path");
        }
    }
    if (frame.dropped_samples > 0)
        frame.warnings.push_back(
            fmt::format("{} samples were not finite, and were dropped", frame.dropped_samples));
}

void expose(const Painter& painter, const View& view, const RenderOptions& options, Pixels pixels,
            Frame& frame) {
    Stopwatch stopwatch;
    const Film film = make_film(options, pixels, frame);
    frame.ms.prepare += stopwatch.lap();
    std::vector<double> times;
    while (std::ssize(times) < options.repeat && !frame.stopped) {
        painter.paint(view, film, frame);
        times.push_back(stopwatch.lap());
    }
    std::ranges::sort(times);
    frame.ms.render = times[times.size() / 2];
}

std::vector<Frame> draw(const Commission& commission, Environment environment, Pixels pixels,
                        std::span<const NamedView> sides) {
    Stopwatch stopwatch;
    const Scene& scene = commission.scene;
    const RenderOptions& options = commission.options;
    validate(scene);
    Frame common;
    const Pose pose = rest_pose(scene, hidden_nodes(scene, options));
    const bool rasterize = options.renderer == Renderer::raster;
    environment.upright = upright(options.up.value_or(scene.up));
    Stage stage = prepare(scene, pose, std::move(environment), rasterize ? Glass::painted : Glass::traced,
                          common.warnings, drawing_of(options));
    const std::vector<View> views = choose_views(scene, pose, stage, options, sides);
    const auto painter_for = [&](const View& view) {
        draw_strokes(stage, view, {options.point_size, options.line_width});
        return (rasterize ? make_raster_painter : make_ray_painter)(commission, stage);
    };
    std::unique_ptr<Painter> painter = painter_for(views.front());
    const auto exposure =
        options.exposure.value_or(pixels == Pixels::linear ? ExposureChoice(0.0) : Exposure::automatic);
    common.exposure = std::holds_alternative<double>(exposure)
                          ? std::get<double>(exposure)
                          : meter_exposure(*painter, stage, views, options);

    std::vector<Frame> frames(views.size(), common);
    frames.front().ms.prepare = stopwatch.lap();
    for (size_t i = 0; i < views.size(); ++i) {
        if (i > 0 && !stage.strokes.empty()) painter = painter_for(views[i]);
        expose(*painter, views[i], options, pixels, frames[i]);
        add_warnings(stage, options.renderer, frames[i]);
    }
    return frames;
}

}  // namespace

Environment load_environment(const RenderOptions& options) {
    if (const auto* file = std::get_if<std::filesystem::path>(&options.env))
        return Environment(load_linear_image(*file));
    if (const auto* color = std::get_if<Vec3d>(&options.env)) {
        LinearImage even(1, 1);
        even.pixels[0] = Vec4d(*color, 1);
        return Environment(even);
    }
    return lit_by_studio(options) ? Environment::studio() : Environment();
}

std::vector<Frame> render(const Commission& commission, const Environment& environment, Pixels pixels,
                          std::span<const NamedView> sides) {
    std::vector<Frame> frames;
    with_threads(commission.options.threads, [&] { frames = draw(commission, environment, pixels, sides); });
    return frames;
}

Frame render(const Commission& commission, const Environment& environment, Pixels pixels) {
    return std::move(render(commission, environment, pixels, {}).front());
}

Frame render(const Scene& scene, const RenderOptions& options, Pixels pixels, const OnProgress& on_progress) {
    check(options);
    return render({*instruction_sets().front().kernels, scene, options, on_progress},
                  load_environment(options), pixels);
}

}  // namespace halation
