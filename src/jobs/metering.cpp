#include "jobs/metering.h"

#include "jobs/camera_options.h"
#include "jobs/settings.h"

#include <algorithm>
#include <cmath>

namespace halation {

double meter(const LinearImage& image, bool may_brighten) {
    std::vector<float> values;
    for (const Vec4f& pixel : image.pixels) {
        const float value = std::max({pixel.r, pixel.g, pixel.b}) / pixel.a;
        if (pixel.a > 0 && std::isfinite(value)) values.push_back(value);
    }
    if (values.empty()) return 0;
    const auto quantile = [&](double share) {
        const auto nth = values.begin() + std::lround(share * double(values.size() - 1));
        std::ranges::nth_element(values, nth);
        return *nth;
    };
    // In quarter stops, as on a camera.
    const auto stops_from = [](double value, double wanted) {
        return std::clamp(std::round(4 * std::log2(wanted / value)) / 4, -64.0, 64.0);
    };

    // Lamps and highlights may burn out, but not a quarter of the model, unless saving that would lose half
    // of it.
    if (const float bright = std::min(quantile(0.75), 5 * quantile(0.5)); bright > 1.2f)
        return stops_from(bright, 0.75);
    const float brightest = quantile(0.9) > 0 ? quantile(0.9) : quantile(0.99);
    if (may_brighten && brightest > 0 && brightest < 0.1f) return stops_from(brightest, 0.5);
    return 0;
}

bool glows_above(const Stage& stage, float nits) {
    return std::ranges::any_of(stage.materials.materials, [nits](const StageMaterial& material) {
        return any(greaterThan(material.colors[emission], Vec3f(nits)));
    });
}

bool lit_by_studio(const RenderOptions& options) {
    return options.env == decltype(options.env)(Sky::studio) && options.env_intensity == 1;
}

namespace {

// Whether the studio is sure to light what the camera sees. Walls keep it out of a room.
bool studio_reaches(const Stage& stage, const View& view, const RenderOptions& options) {
    const Vec3d eye = Vec3d(view.camera_to_stage[3]) + stage.origin;
    const bool indoors = bounces_light(options.renderer) &&
                         all(lessThan(stage.bounds.min, eye) && lessThan(eye, stage.bounds.max));
    return lit_by_studio(options) && !indoors;
}

double meter_views(const Painter& painter, const Stage& stage, std::span<const View> views,
                   const RenderOptions& options) {
    if (!needs_metering(stage, views.front(), options)) return 0;
    LightMeter meter;
    for (size_t i = 0; i < views.size(); i += views.size() / 12 + 1)
        meter.add(painter, stage, views[i], options);
    return meter.stops();
}

}  // namespace

std::optional<double> fixed_exposure(const RenderOptions& options, Pixels pixels) {
    const auto choice =
        options.exposure.value_or(pixels == Pixels::linear ? ExposureChoice(0.0) : Exposure::automatic);
    const double* stops = std::get_if<double>(&choice);
    if (options.iso) return camera_stops(options) + (stops ? *stops : 0);
    return stops ? std::optional(*stops) : std::nullopt;
}

// The studio, and glows of up to one nit, are made for an exposure of 0; a dark model there is meant to be
// dark.
bool needs_metering(const Stage& stage, const View& view, const RenderOptions& options) {
    const auto is_baked_bright = [](const StageMaterial& material) {
        return material.colors[baked_light].x > 1;
    };
    return !studio_reaches(stage, view, options) || !stage.lights.empty() || glows_above(stage, 1) ||
           std::ranges::any_of(stage.materials.materials, is_baked_bright);
}

// A preview's size depends on the picture's shape alone, so that a thumbnail is exposed as a poster is.
void LightMeter::add(const Painter& painter, const Stage& stage, View view, const RenderOptions& options) {
    if (!in_studio_) in_studio_ = studio_reaches(stage, view, options);
    const double scale = 160.0 / std::max(view.width, view.height);
    view.width = int(std::ceil(view.width * scale));
    view.height = int(std::ceil(view.height * scale));
    const LinearImage preview = painter.preview(view);
    previews_.pixels.insert(previews_.pixels.end(), preview.pixels.begin(), preview.pixels.end());
    previews_.width = int(previews_.pixels.size()), previews_.height = 1;
}

double LightMeter::stops() const { return meter(previews_, in_studio_ == false); }

double meter_exposure(const Painter& painter, Stage& stage, std::span<const View> views,
                      const RenderOptions& options, std::optional<double> earlier) {
    const double stops = earlier ? *earlier : meter_views(painter, stage, views, options);
    // Beside sunlight in lux the studio would be nothing, and the shaded sides black; it stays on as a fill
    // light.
    constexpr double fill_stops = -2;
    if (lit_by_studio(options) && stops < fill_stops)
        stage.environment.intensity = float(std::exp2(fill_stops - stops));
    return stops;
}

}  // namespace halation
