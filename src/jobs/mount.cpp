#include "jobs/mount.h"

#include <halation/error.h>
#include <halation/transform.h>

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "jobs/camera_options.h"
#include "jobs/framing.h"
#include "jobs/selection.h"
#include "scene/prescription.h"
#include "stage/optics.h"

namespace halation {
namespace {

// A small view of part of another: `middle` and `half_size` are in the units of View::middle.
View window_of(View view, const Vec2d& middle, const Vec2d& half_size) {
    view.width = view.height = 64;
    view.middle = middle, view.half_height = half_size.y, view.pixel_aspect = half_size.x / half_size.y;
    view.distortion = {};
    return view;
}

Vec2d half_size_of(const View& view) { return Vec2d(view.width, view.height) / (2.0 * view.focal_length()); }

// Of the surfaces that show.
std::optional<double> median_depth(const Painter& painter, const View& view,
                                   std::span<const uint8_t> left_out) {
    Image<float> image(view.width, view.height);
    painter.survey(view, {.depth = image.pixels.data()}, left_out);
    auto& depths = image.pixels;
    std::erase_if(depths, [](float depth) { return !(depth > 0); });
    if (depths.empty()) return std::nullopt;
    const auto middle = depths.begin() + std::ssize(depths) / 2;
    std::ranges::nth_element(depths, middle);
    return *middle;
}

[[noreturn]] void refuse_focus(double focus, double focal_length) {
    throw Error(
        fmt::format("a {:.4g} mm lens cannot focus as near as {:.4g}; the scene is taken to be in metres",
                    focal_length, focus));
}

}  // namespace

double bellows_factor(double focal_length, double focus) {
    return 1 / (1 - std::min(focal_length * millimetre / focus, 0.5));
}

Mount::Mount(const Commission& commission, const StagedScene& staged, const Painter& painter)
    : commission_(commission), options_(commission.options), staged_(staged), painter_(painter) {
    if (options_.lens) lens_ = load_lens(*options_.lens);
}

View Mount::fitted_to(const View& view) {
    if (bends_rays(options_) && (view.is_distorted() || view.ortho))
        throw Error("lens and panorama need a camera in perspective, without distortion");
    if (options_.panorama) return panorama_from(view);
    if (view.ortho && options_.f_number && !options_.iso)
        throw Error("the camera is orthographic, so it has no depth of field for f-number to set");
    if (view.ortho || !(lens_ || options_.f_number || options_.focus)) return view;
    const double focus = find_focus(view);
    return lens_ ? through_real_lens(view, focus) : through_thin_lens(view, focus);
}

// Its middle looks along the sky's +X, as an environment's does.
View Mount::panorama_from(View view) const {
    const Mat3d sky = upright(options_.up.value_or(commission_.scene.up));
    const Vec3d eye = view.camera_to_stage[3];
    Vec3d aim = commission_.continuity ? Mat3d(commission_.continuity->turn) * sky[0] : sky[0];
    if (options_.target) {
        const Vec3d towards = *options_.target - staged_.stage.origin - eye;
        if (const Vec3d level = towards - sky[1] * dot(towards, sky[1]); level != Vec3d(0)) aim = level;
    }
    view.camera_to_stage = translation(eye) * look_at(Vec3d(0), aim, sky[1]);
    view.half_height = std::numbers::pi / 2, view.pixel_aspect = 2.0 * view.height / view.width;
    view.middle = Vec2d(0);
    view.optics = std::make_shared<StageOptics>(StageOptics{.kind = StageOptics::Kind::panorama});
    return view;
}

View Mount::through_thin_lens(View view, double focus) const {
    // A field of view tells where the film is, and so what focal length is in focus there.
    const double film = options_.sensor.y / (2 * view.half_height);
    const double focal_length = options_.focal_length.value_or(1 / (1 / film + millimetre / focus));
    double widening = 1;
    if (options_.focal_length && options_.focus && focus <= focal_length * millimetre)
        refuse_focus(focus, focal_length);
    if (options_.focal_length && options_.focus &&
        (options_.eye || camera_index(staged_.pose.cameras, options_))) {
        view.half_height *= 1 - focal_length * millimetre / focus;
    } else if (options_.focal_length) {
        // The framing stays, and the blur is what it would have been on the film.
        widening = bellows_factor(focal_length, focus);
    }
    if (!options_.f_number) return view;
    view.optics = std::make_shared<StageOptics>(
        StageOptics{.aperture_radius = widening * focal_length * millimetre / (2 * *options_.f_number),
                    .focus = focus,
                    .focal_length = focal_length,
                    .blades = options_.blades.value_or(0)});
    return view;
}

View Mount::through_real_lens(View view, double focus) const {
    const Paraxial figures = paraxial(*lens_);
    const double f_number = options_.f_number.value_or(figures.f_number);
    // A lens's name rounds its f-number.
    if (f_number < 0.94 * figures.f_number)
        throw FileError(*options_.lens,
                        fmt::format("the lens opens to f/{:.3g}, not f/{:g}", figures.f_number, f_number));
    const std::optional<double> film_gap = film_distance(*lens_, focus / millimetre);
    if (!film_gap) refuse_focus(focus, figures.focal_length);
    view.half_height = options_.sensor.y / (2 * pinhole_depth(*lens_, *film_gap));
    view.pixel_aspect = 1, view.middle = Vec2d(0);
    // A sample may lie a little outside the picture.
    const double film_radius =
        options_.sensor.y / view.height * (std::hypot(view.width, view.height) / 2 + 2);
    const auto optics = std::make_shared<StageOptics>(
        prescribed_optics(*lens_, *film_gap, f_number, options_.blades.value_or(0), film_radius));
    optics->focus = focus, view.optics = optics;
    return view;
}

double Mount::find_focus(const View& view) {
    if (options_.focus) {
        if (const double* distance = std::get_if<double>(&*options_.focus)) return *distance;
        const auto& name = std::get<std::string>(*options_.focus);
        if (name == "infinity" || name == "inf") return INFINITY;
        if (const std::optional<double> distance = distance_to(name, view)) return *distance;
        if (warnings.empty())
            warnings.push_back(
                printable(fmt::format("'{}' is hidden, so the middle of the picture is in focus", name)));
    }
    for (const double share : {0.1, 0.4, 1.0}) {
        if (const auto depth =
                median_depth(painter_, window_of(view, view.middle, half_size_of(view) * share), {}))
            return *depth;
    }
    // Media have no depth.
    const Stage& stage = staged_.stage;
    const double middle = -(inverse(view.camera_to_stage) * Vec4d(stage.bounds.center() - stage.origin, 1)).z;
    return stage.media && middle > view.near ? middle : INFINITY;
}

// To the side that faces the camera, whether or not it is in the picture or something is in the way.
std::optional<double> Mount::distance_to(const std::string& name, const View& view) const {
    const Stage& stage = staged_.stage;
    const std::vector<bool> nodes = selected_nodes(commission_.scene, {&name, 1});
    std::vector<uint8_t> others(stage.instances.size());
    Box3d box;
    for (size_t i = 0; i < others.size(); ++i) {
        others[i] = nodes[staged_.pose.instances[stage.sources[i]].node] ? 0 : 1;
        if (others[i] == 0 && i < stage.fixed_instances) box.add(bounds_in_world(stage, stage.instances[i]));
    }
    if (box.empty()) return std::nullopt;
    const Box3d seen = transform_box(inverse(view.camera_to_stage) * translation(-stage.origin), box);
    View window = window_of(view, view.middle, half_size_of(view));
    if (seen.max.z < 0) {
        const auto slopes = [](const Vec3d& corner, double z) { return Vec2d(corner) / -z; };
        const Vec2d low = min(slopes(seen.min, seen.min.z), slopes(seen.min, seen.max.z)),
                    high = max(slopes(seen.max, seen.min.z), slopes(seen.max, seen.max.z));
        // Of something larger than the picture, the part that shows counts.
        if (all(lessThan(high - low, 4.0 * half_size_of(view))))
            window = window_of(view, (low + high) / 2.0, max((high - low) / 2.0, 1e-4));
    }
    return median_depth(painter_, window, others).value_or(std::max(length(seen.center()), view.near));
}

}  // namespace halation
