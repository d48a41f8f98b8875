// Ng et al. 2005, "Light Field Photography with a Hand-held Plenoptic Camera": a picture is the mean of the
// views across its aperture, shifted to agree where it is in focus.
#include <halation/error.h>
#include <halation/refocus.h>

#include "core/parallel.h"
#include "jobs/framing.h"
#include "jobs/light_field/synthesis.h"
#include "jobs/mount.h"
#include "jobs/option_info.h"
#include "jobs/picture.h"
#include "jobs/stopwatch.h"
#include "stage/optics.h"

namespace halation {
namespace {

RefocusOptionInfo refocus_option(auto member, std::string_view name, std::string_view placeholder,
                                 std::string_view help) {
    return describe_option(member, {"Options", name, placeholder, help});
}

RefocusOptionInfo with_infinity(RefocusOptionInfo focus) {
    focus.set = [set = focus.set](RefocusOptions& options, std::string_view text) {
        if (text != "infinity" && text != "inf") return set(options, text);
        options.focus = double(INFINITY);
    };
    return focus;
}

double focus_for(const LightField& field, const RefocusOptions& options) {
    if (!options.focus) return field.focus;
    if (const double* distance = std::get_if<double>(&*options.focus)) return *distance;
    const Vec2d pixel = std::get<Vec2d>(*options.focus);
    const auto [width, height] = field.camera.size;
    if (!(pixel.x >= 0 && pixel.y >= 0 && pixel.x < width && pixel.y < height))
        throw Error(fmt::format("focus {:g},{:g} is outside the picture, which is {}x{}", pixel.x, pixel.y,
                                width, height));
    const size_t middle = field.grid.height / 2 * field.grid.width + field.grid.width / 2;
    const float depth = field.depth[(middle * height + size_t(pixel.y)) * width + size_t(pixel.x)];
    return depth > 0 ? depth : INFINITY;
}

// In scene units. The framing stays as the focus changes, and the blur is what it would have been on the
// film.
double radius_for(const LightField& field, const RefocusOptions& options, double focus) {
    const double room = 1 - std::max(std::abs(options.shift.x), std::abs(options.shift.y));
    const double share = options.f_number ? field.f_number / *options.f_number : room;
    if (share > room * 1.001) {
        throw Error(
            room > 0 ? fmt::format("the light field opens to f/{:.3g}{}, not f/{:g}", field.f_number / room,
                                   room < 1 ? " at this shift" : "", *options.f_number)
                     : "at the rim of the light field there is room for a pinhole only; leave out f-number");
    }
    return share * field.aperture / 2 * bellows_factor(field.focal_length, focus) /
           bellows_factor(field.focal_length, field.focus);
}

RenderOptions developing(const LightField& field, const RefocusOptions& options) {
    RenderOptions render;
    render.tonemap = options.tonemap.value_or(field.tonemap);
    if (options.exposure) render.exposure = *options.exposure;
    if (field.background) render.background = *field.background;
    if (options.background) render.background = *options.background;
    return render;
}

}  // namespace

std::vector<RefocusOptionInfo> describe_refocus_options() {
    using O = RefocusOptions;
    return {
        with_infinity(refocus_option(
            &O::focus, "focus", "DISTANCE|X,Y|infinity",
            "What is sharp: a distance along the camera's axis, or what a pixel shows, counted "
            "from the top left. Default: as rendered.")),
        refocus_option(
            &O::f_number, "f-number", "N",
            "That of the light field, or more; at 1000 all is sharp. Default: the widest that fits."),
        refocus_option(&O::blades, "blades", "N", "Make the aperture a polygon. Default: 0, which is round."),
        refocus_option(&O::shift, "shift", "X,Y",
                       "Move the eye to the right and up, each from -1 to 1 at the aperture's rim. What is "
                       "in focus stays in place. Default: 0,0."),
        refocus_option(&O::aperture_samples, "aperture-samples", "N",
                       "The views that make up the picture. Default: as the blur needs, up to 400."),
        refocus_option(
            &O::exposure, "exposure", "STOPS",
            "For the light as it is stored. Default: as it was metered, but 0 for linear outputs."),
        refocus_option(&O::tonemap, "tonemap", "", "Default: as rendered."),
        refocus_option(&O::background, "background", "transparent|#RRGGBB", "Default: as rendered."),
        refocus_option(&O::threads, "threads", "N",
                       "0 is one for each core. The picture is the same for any number.")};
}

void check(const RefocusOptions& options) {
    RenderOptions same{.f_number = options.f_number,
                       .blades = options.blades,
                       .aperture_samples = options.aperture_samples,
                       .threads = options.threads};
    if (options.exposure) same.exposure = *options.exposure;
    const double* distance = options.focus ? std::get_if<double>(&*options.focus) : nullptr;
    if (distance && *distance != INFINITY) same.focus = *distance;
    check(same);
    if (!all(lessThanEqual(abs(options.shift), Vec2d(1))))
        throw std::invalid_argument(
            fmt::format("shift must be from -1 to 1, not {},{}", options.shift.x, options.shift.y));
    if (options.background == decltype(options.background)(Background::env))
        throw std::invalid_argument("background env must be chosen when the light field is rendered");
}

Frame refocus(const LightField& field, const RefocusOptions& options, Pixels pixels) {
    check(options), check(field);
    const double focus = focus_for(field, options), radius = radius_for(field, options, focus);
    const Vec2d eye = options.shift * field.aperture / 2.0;
    const Stage empty;
    const View view = seen_from(view_from(field.camera, empty), eye, focus);
    Frame frame{.camera = camera_of(view, Vec3d(0)),
                .exposure = options.exposure.value_or(pixels == Pixels::linear ? 0 : field.exposure)};
    with_threads(options.threads, [&] {
        Stopwatch stopwatch;
        const ViewSynthesis synthesis(field);
        const double blur = radius * field.camera.focal_length.y * synthesis.widest_defocus(focus);
        frame.spp = options.aperture_samples.value_or(blur < unseen_blur ? 1 : points_to_fill(blur, 32, 400));
        std::vector<Vec2d> eyes(frame.spp);
        for (int i = 0; i < frame.spp; ++i)
            eyes[i] = eye + aperture_point(options.blades, i, frame.spp) * radius;
        const LinearImage light = synthesis.mean_from(eyes, focus);
        frame.blank = std::ranges::none_of(light.pixels, [](const Vec4f& pixel) { return pixel.a > 0; });
        fastest<Kernels>().develop_picture(light, {}, empty, view,
                                           make_film(developing(field, options), pixels, frame));
        frame.ms.render = stopwatch.lap();
    });
    return frame;
}

}  // namespace halation
