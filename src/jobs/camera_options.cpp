#include "jobs/camera_options.h"

#include <halation/lens.h>

#include <stdexcept>

#include "jobs/option_text.h"
#include "jobs/settings.h"

namespace halation {

std::optional<size_t> camera_index(std::span<const SceneCamera> cameras, const RenderOptions& options) {
    if (cameras.empty() || options.camera == "auto") return std::nullopt;
    if (!options.camera) {
        const bool placed_by_options = options.view || options.ortho || options.eye || options.target;
        return placed_by_options ? std::nullopt : std::optional<size_t>(0);
    }
    const auto index = Text<int>::read(*options.camera);
    if (index && *index >= 0 && size_t(*index) < cameras.size()) return *index;
    const auto named = std::ranges::find(cameras, *options.camera, &SceneCamera::name);
    return named == cameras.end() ? std::nullopt : std::optional<size_t>(named - cameras.begin());
}

std::optional<double> fov_of(const RenderOptions& options) {
    if (!options.focal_length && !options.lens) return options.fov;
    const double focal_length =
        options.lens ? paraxial(load_lens(*options.lens)).focal_length : *options.focal_length;
    return glm::degrees(2 * std::atan(options.sensor.y / (2 * focal_length)));
}

// A pixel value of 1 is 1.2 x 2^EV100 nits, at which a sensor saturates by ISO 12232.
double camera_stops(const RenderOptions& options) {
    if (!(options.f_number && options.shutter > 0))
        throw std::invalid_argument(
            "iso needs f-number and shutter, as in iso 100 with f-number 16 and shutter 1/125");
    const double ev100 =
        std::log2(*options.f_number * *options.f_number / *options.shutter * 100 / *options.iso);
    return std::clamp(-ev100 - std::log2(1.2), -62.0, 62.0);
}

RenderOptions with_camera_defaults(RenderOptions options) {
    const auto is_given = [&](std::string_view name) { return std::ranges::count(options.given, name) > 0; };
    const auto is_chosen = [&](std::string_view name) {
        return std::ranges::count(chosen_options(options), name) > 0;
    };
    Size& size = options.size;
    if (options.panorama) {
        if (size.width == size.height && size.width <= INT32_MAX / 2) size.width *= 2;
        if (!is_chosen("background")) options.background = Background::env;
    } else if ((is_given("sensor") || options.sensor != Vec2d(36, 24)) && !is_chosen("size")) {
        const Vec2d shape = options.sensor / std::max(options.sensor.x, options.sensor.y);
        if (all(greaterThan(shape, Vec2d(0))))  // Otherwise check() will object.
            size = {int(std::ceil(size.width * shape.x)), int(std::ceil(size.height * shape.y))};
    }
    return options;
}

RenderOptions as_pinhole(RenderOptions options) {
    options.panorama = false, options.sensor = RenderOptions().sensor;
    options.focal_length = options.f_number = options.iso = std::nullopt;
    options.blades = options.aperture_samples = std::nullopt;
    options.focus.reset(), options.lens.reset(), options.light_field.reset();
    return options;
}

}  // namespace halation
