#include <halation/bake.h>
#include <halation/error.h>
#include <halation/image_bytes.h>
#include <halation/transform.h>

#include <algorithm>
#include <cmath>

#include "core/parallel.h"
#include "jobs/bake/bake_options.h"
#include "jobs/bake/light_map.h"
#include "jobs/bake/products.h"
#include "jobs/bake/retouch.h"
#include "jobs/bake/sides.h"
#include "jobs/bake/unlit.h"
#include "jobs/camera_options.h"
#include "jobs/framing.h"
#include "jobs/picture.h"
#include "jobs/warnings.h"
#include "jobs/white_balance.h"
#include "scene/media.h"

namespace halation {
namespace baking {
namespace {

// A thumbnail, with all that decides how `render` would light and expose a picture.
RenderOptions thumbnail_options(const BakeOptions& bake) {
    const RenderOptions& given = bake.render;
    const double scale = 16.0 / std::min(given.size.width, given.size.height);
    RenderOptions options;
    options.renderer = Renderer::path, options.spp = 1, options.denoise = Denoise::off;
    options.size = {std::min(int(given.size.width * scale), 256),
                    std::min(int(given.size.height * scale), 256)};
    options.camera = given.camera, options.view = given.view, options.ortho = given.ortho;
    options.eye = given.eye, options.target = given.target, options.fov = fov_of(given);
    options.env = given.env, options.env_intensity = given.env_intensity,
    options.env_rotation = given.env_rotation;
    options.exposure = given.exposure, options.bounces = given.bounces, options.accel = given.accel;
    options.threads = given.threads;
    if (given.iso) options.exposure = *fixed_exposure(given, Pixels::color);
    if (bake.mode == BakeMode::occlusion) options.env = Sky::none, options.exposure = 0.0;
    return options;
}

class Bakery {
public:
    Bakery(const Scene& scene, const BakeOptions& options, const OnProgress& on_progress)
        : options_(options),
          pace_(on_progress),
          still_(freeze(scene, options)),
          baked_{.mode = options.mode} {}

    Baked run() && {
        if (options_.into == BakeInto::texture) {
            bake_texture();
        } else {
            bake_vertices();
        }
        baked_.stopped = pace_.stopped();
        baked_.scene = finished_scene(std::move(still_), options_.materials, baked_.warnings);
        return std::move(baked_);
    }

private:
    void bake_texture() {
        pace_.begin_part(0.1);
        pace_.carry_on_or_abandon(0);
        const Layout layout = lay_out(still_, options_, baked_.warnings);
        pace_.carry_on_or_abandon(0.5);
        const Faces faces = set_stage(layout.charts);
        LightMap map = [&] {
            const std::unique_ptr<Gauge> gauge = make_gauge(faces);
            return make_light_map(Texels(faces, layout.sheet, layout.texels_per_unit), *gauge,
                                  options_.render, look().exposure, pace_);
        }();
        warn_if_black(map.light.pixels);
        pace_.begin_part(1);
        const bool is_unlit = options_.materials == BakedMaterials::unlit;
        if (is_unlit)
            paint_pictures(still_, {kernels_, faces, look()}, layout, map.light, options_.texture_size,
                           pace_);
        for (Vec4f& texel : map.light.pixels) texel.a = 1;
        if (!is_unlit && options_.mode == BakeMode::occlusion)
            give_occlusion(still_.scene, map.light, layout.uv_set);
        baked_.light_map = std::move(map.light), baked_.spp = int(std::lround(map.mean_samples));
        baked_.uv_set = is_unlit ? 1 : layout.uv_set, baked_.texels_per_unit = layout.texels_per_unit;
    }

    void bake_vertices() {
        pace_.begin_part(0.1);
        split_creases(still_);
        const Charts charts = find_charts(still_.scene.meshes, std::nullopt);
        const Faces faces = set_stage(charts);
        const std::vector<Vec4f> light = light_at_corners(faces, *make_gauge(faces), options_.render, pace_);
        warn_if_black(light);
        paint_vertices(still_, {kernels_, faces, look()}, light, options_.materials);
        baked_.spp = options_.render.spp;
    }

    // Drawing a thumbnail meters the exposure, and leaves the stage lit for it.
    Faces set_stage(const Charts& charts) {
        const RenderOptions options = thumbnail_options(options_);
        const Shot shot;
        take_pictures({kernels_, still_.scene, options, {}}, staged_, load_environment(options),
                      Pixels::color, {&shot, 1}, {},
                      [&](size_t /*index*/, const Frame& frame) { baked_.exposure = frame.exposure; });
        std::ranges::copy(staged_.warnings, std::back_inserter(baked_.warnings));

        Faces faces(staged_.pose, staged_.stage, staged_.tracer(kernels_, options.accel), charts);
        if (options_.sides == BakedSides::automatic)
            choose_sides(faces, eyes(options), upright(still_.scene.up)[1]);
        return faces;
    }

    // Where the user's camera stands, or else all the file's.
    [[nodiscard]] std::vector<Vec3f> eyes(const RenderOptions& options) const {
        const Pose& pose = staged_.pose;
        const Vec3d& origin = staged_.stage.origin;
        if (options.eye) return {*options.eye - origin};
        std::vector<Vec3f> eyes;
        if (options.camera) {
            if (const auto chosen = file_camera(pose, options))
                eyes.emplace_back(Vec3d(chosen->opengl_camera_to_world[3]) - origin);
            return eyes;
        }
        for (const SceneCamera& camera : pose.cameras)
            eyes.emplace_back(Vec3d(pose.node_to_world[camera.node][3]) - origin);
        return eyes;
    }

    std::unique_ptr<Gauge> make_gauge(const Faces& faces) {
        pace_.begin_part(0.3);
        if (options_.mode == BakeMode::light)
            return make_light_gauge(kernels_, staged_.stage, faces, options_.render, pace_);
        const double distance = options_.distance.value_or(length(faces.stage.bounds.size()) / 5);
        return make_occlusion_gauge(kernels_, faces, float(std::min(distance, 1e30)));
    }

    [[nodiscard]] DabPainting look() const {
        if (options_.mode == BakeMode::occlusion) return {};
        return {.exposure = float(std::exp2(baked_.exposure)),
                .tonemap = options_.render.tonemap,
                .shows_relief = true,
                .balance = balance_for(options_.render)};
    }

    void warn_if_black(std::span<const Vec4f> light) {
        if (std::ranges::any_of(light, [](const Vec4f& value) { return brightness(value) > 0; })) return;
        baked_.warnings.emplace_back(
            "no light reaches the side of any face that was baked; they may be shut in, or face the wrong "
            "way");
    }

    const Kernels& kernels_ = fastest<Kernels>();
    const BakeOptions& options_;
    Pace pace_;
    StillLife still_;
    StagedScene staged_;
    Baked baked_;
};

}  // namespace
}  // namespace baking

Baked bake(const Scene& scene, const BakeOptions& options, const OnProgress& on_progress) {
    BakeOptions all = options;
    all.render = with_settings(scene, options.render);
    check(all);
    Baked baked{.mode = options.mode, .stopped = true};
    with_threads(all.render.threads, [&] {
        try {
            baked = baking::Bakery(scene, all, on_progress).run();
        } catch (const baking::Pace::Abandoned&) {
            baked.warnings.emplace_back("stopped before there was anything to keep");
        }
    });
    if (has_media(scene)) baked.warnings.emplace_back("media are left out");
    gather_warnings(baking::unheeded_in_bake(scene, options), baked.warnings);
    return baked;
}

}  // namespace halation
