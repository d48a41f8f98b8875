#include "jobs/media_pictures.h"

#include <algorithm>
#include <utility>

#include "jobs/ground.h"
#include "render/media/preview.h"
#include "render/shadows/shadows.h"
#include "stage/media/media.h"
#include "stage/optics.h"

namespace halation {
namespace {

// Media show through glass, and in it.
std::vector<uint8_t> glass_and_unseen(const Commission& commission, const Stage& stage) {
    std::vector<uint8_t> left_out(stage.instances.size());
    std::ranges::copy(commission.unseen, left_out.begin());
    for (size_t i = 0; i < left_out.size(); ++i) {
        const StageMaterial& material = stage.materials.materials[stage.instances[i].material];
        if ((material.has_glass || material.shows_scenery) && material.scalars[transmission] >= 0.5f)
            left_out[i] = 1;
    }
    if (std::ranges::count(left_out, 1) == 0) left_out.clear();
    return left_out;
}

struct Overlay {
    const Clusters* clusters = nullptr;
    bool smooth_edges = false;
    std::optional<Vec4f> ground;
};

// Returns the media's shadow on the ground, if there is one.
Image<float> lay_media_over(const Commission& commission, const Stage& stage, const Painter& painter,
                            const View& view, const Overlay& overlay, Negative& picture) {
    const std::vector<uint8_t> left_out = glass_and_unseen(commission, stage);
    Image<float> depth(view.width, view.height);
    Image<Vec3f> normal(view.width, view.height);
    painter.survey(view, {.depth = depth.pixels.data(), .normal = &normal.pixels[0].x}, left_out);
    std::vector<Image<float>> depths;
    for (int i = 0; overlay.smooth_edges && i < MediaPreview::most_samples; ++i) {
        const SamplePosition at = sample_position(i, MediaPreview::most_samples);
        painter.survey(shifted(view, Vec2d(at.x, at.y) / double(subpixels) - 0.5),
                       {.depth = depths.emplace_back(view.width, view.height).pixels.data()}, left_out);
    }
    const bool casts_shadows = commission.options.shadows == Switch::on;
    const Shadows shadows = overlay.clusters && casts_shadows
                                ? Shadows(commission.kernels, stage, *overlay.clusters, view,
                                          {.from_sky = false,
                                           .map_size = commission.options.shadow_size,
                                           .unseen = commission.unseen})
                                : Shadows();
    Image<float> on_ground = overlay.ground ? Image<float>(view.width, view.height) : Image<float>();
    commission.kernels.preview_media({stage, stage.media->data(), view, shadows.data(), casts_shadows, depth,
                                      normal, depths.empty() ? std::span(&depth, 1) : std::span(depths),
                                      picture, overlay.ground, on_ground});
    return on_ground;
}

// Each pinhole on a thin lens's aperture gets media of its own, so that they are blurred with the rest.
// Returns their shadow on the ground.
Image<float> draw_with_media(const Sitting& sitting, const Overlay& overlay, const DrawPass& draw,
                             const Pass& pass) {
    Negative& mean = *pass.film.negative;
    Negative own{{mean.light.width, mean.light.height}, {mean.unlit.width, mean.unlit.height}};
    draw({pass.view, {.negative = &own}, pass.sample_count, {}});
    Image<float> on_ground = lay_media_over(sitting.commission, sitting.staged.stage, sitting.painter,
                                            pass.view, {overlay.clusters, false, overlay.ground}, own);
    for (const auto part : {&Negative::light, &Negative::unlit}) {
        std::ranges::transform((mean.*part).pixels, (own.*part).pixels, (mean.*part).pixels.begin(),
                               [&](const Vec4f& a, const Vec4f& b) { return a + (b - a) * pass.film.share; });
    }
    return on_ground;
}

}  // namespace

void antialias_with_media(const Sitting& sitting, const Clusters* clusters, const DrawPass& draw) {
    const auto& [commission, staged, painter, view, film, frame] = sitting;
    const Stage& stage = staged.stage;
    if (!stage.media || !film.takes_light()) return antialias(sitting, draw);
    Negative picture = sitting.blank_negative();
    const Overlay overlay{clusters, commission.options.aa != Antialiasing::none,
                          film.ground_shadow ? ground_under(commission, stage) : std::nullopt};
    std::optional<Image<float>> from_passes;
    antialias({commission,
               staged,
               painter,
               view,
               {.exposure = film.exposure, .layers = film.layers, .negative = &picture},
               frame},
              [&](const Pass& pass) {
                  if (!sitting.view.optics || pass.view.optics) return draw(pass);
                  Image<float> shadow = draw_with_media(sitting, overlay, draw, pass);
                  if (!from_passes) from_passes = std::move(shadow);  // The first is nearest the middle.
                  return true;
              });

    if (!from_passes && has_aperture(view))
        frame.warnings.emplace_back("through this lens only renderer path blurs media; here they are sharp");
    Image<float> on_ground = from_passes ? std::move(*from_passes)
                                         : lay_media_over(commission, stage, painter, view, overlay, picture);
    Film finished = film;
    if (overlay.ground) {
        fade_at_border(commission.options, on_ground);
        std::ranges::transform(on_ground.pixels, film.ground_shadow->pixels, on_ground.pixels.begin(),
                               [](float a, float b) { return a + b - a * b; });
        finished.ground_shadow = &on_ground;
    }
    frame.blank = !develop_media(commission.kernels, std::move(picture), stage, view, finished);
}

void add_media_to_preview(const Commission& commission, const Stage& stage, const Painter& painter,
                          const View& view, LinearImage& picture) {
    Negative negative{std::move(picture), {}};
    (void)lay_media_over(commission, stage, painter, view, {}, negative);
    picture = std::move(negative.light);
}

bool develop_media(const Kernels& kernels, Negative picture, const Stage& stage, const View& view,
                   Film film) {
    const bool anything =
        std::ranges::any_of(picture.light.pixels, [](const Vec4f& pixel) { return pixel != Vec4f(0); });
    if (film.color && film.backdrop != Backdrop::environment) {
        Film linear = film;
        linear.color = nullptr, film.linear = nullptr;
        if (linear.linear) kernels.develop_picture(picture.light, picture.unlit, stage, view, linear);
        for (Vec4f& pixel : picture.light.pixels)
            pixel.a = std::max(pixel.a, std::min(std::max({pixel.r, pixel.g, pixel.b}) * film.exposure, 1.f));
    }
    kernels.develop_picture(picture.light, picture.unlit, stage, view, film);
    return anything;
}

}  // namespace halation
