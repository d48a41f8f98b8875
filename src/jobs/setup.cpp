#include "jobs/setup.h"

#include <halation/compose.h>
#include <halation/transform.h>

#include <cmath>

#include "color/srgb.h"
#include "image/skybox.h"
#include "jobs/selection.h"
#include "jobs/white_balance.h"
#include "stage/strokes.h"
#include "stage/thicket.h"

namespace halation {

Film make_film(const RenderOptions& options, Pixels pixels, Frame& frame) {
    Film film{.exposure = float(std::exp2(frame.exposure)), .tonemap = options.tonemap};
    if (options.exposure || options.iso) film.linear_exposure = film.exposure;
    film.balance = balance_for(options);
    if (pixels != Pixels::linear)
        film.color = &(frame.color = ColorImage(frame.camera.size.width, frame.camera.size.height));
    if (pixels != Pixels::color)
        film.linear = &(frame.linear = LinearImage(frame.camera.size.width, frame.camera.size.height));
    if (const auto* color = std::get_if<Rgba8>(&options.background)) {
        film.backdrop = Backdrop::color;
        film.backdrop_color = Vec3d(srgb_to_linear(color->r / 255.0), srgb_to_linear(color->g / 255.0),
                                    srgb_to_linear(color->b / 255.0));
    } else if (std::get<Background>(options.background) == Background::env) {
        film.backdrop = Backdrop::environment;
    }
    return film;
}

void face_view(StagedScene& staged, const View& view, const RenderOptions& options, bool traced) {
    if (options.lod) staged.details.choose(staged.stage, staged.pose, view, *options.lod, traced);
    const bool previews_fibres = staged.stage.strands && (!traced || options.renderer != Renderer::path);
    if (previews_fibres) grow_thicket(staged.stage);
    if (options.panorama) return;  // Strokes face a flat picture.
    draw_strokes(staged.stage, view, {options.point_size, options.line_width, previews_fibres});
}

void set_environment(Stage& stage, const Environment& environment, const Scene& scene,
                     const RenderOptions& options) {
    stage.environment = environment;
    stage.environment.upright = upright(options.up.value_or(scene.up)) *
                                Mat3d(rotation({0, 1, 0}, glm::radians(options.env_rotation)));
    stage.environment.intensity = float(options.env_intensity);
}

StagedScene::Needs needs_of(const Scene& scene, const RenderOptions& options, bool traced) {
    const Edges edges = options.wireframe != Wireframe::off ? Edges::all
                        : options.outlines                  ? Edges::sharp
                                                            : Edges::none;
    return {hidden_nodes(scene, options),
            {options.wireframe != Wireframe::only, edges, options.shading == Shading::unlit},
            traced ? Glass::traced : Glass::painted};
}

Environment load_environment(const RenderOptions& options) {
    if (const auto* file = std::get_if<std::filesystem::path>(&options.env))
        return is_skybox(*file) ? Environment(load_skybox(find_skybox(*file)))
                                : Environment(load_linear_image(*file));
    if (const auto* color = std::get_if<Vec3d>(&options.env)) {
        LinearImage even(1, 1);
        even.pixels[0] = Vec4d(*color, 1);
        return Environment(even);
    }
    return std::get<Sky>(options.env) == Sky::studio ? Environment::studio() : Environment();
}

}  // namespace halation
