#include <halation/scene_file.h>
#include <halation/video.h>

#include "support/scenes.h"

namespace halation {
namespace {

// It faces +Z, and is seen without perspective, 4 units across.
constexpr std::string_view
    card = "[[object]]\nshape = 'box'\nsize = [1, 8, 0.001]\nmaterial = {unlit = true, color = 1}\n",
    camera = "[camera]\neye = [0, 0, 9]\northo = true\nheight = 4\n";

RenderOptions open_for(double seconds) {
    RenderOptions options = path_options(32, 32);
    options.eye = options.target = std::nullopt, options.fov.reset();
    options.time = 1, options.shutter = seconds;
    return options;
}

Scene scene_from(std::string_view first, std::string_view second, std::string_view third) {
    Scene scene;
    add_to_scene(scene, std::string(first).append(second).append(third));
    return scene;
}

double alpha_of_column(const LinearImage& image, int x) {
    double sum = 0;
    for (int y = 0; y < image.height; ++y) sum += image.at(x, y).a;
    return sum / image.height;
}

TEST(MotionBlur, APixelIsCoveredForTheShareOfTheTimeThatACardTakesToPass) {
    // While the shutter is open, the card's middle goes from -1 to 1.
    for (const Scene& scene :
         {scene_from(camera, card,
                     "animate = [{time = 0, position = [-5, 0, 0]}, {time = 2, position = [3, 0, 0]}]"),
          scene_from(card, camera,
                     "animate = [{time = 0, eye = [5, 0, 9], target = [5, 0, 0]}, {time = 2, eye = [-3, 0, "
                     "9], target = [-3, 0, 0]}]")}) {
        const LinearImage image = linear(scene, open_for(0.5));
        for (int x = 0; x < 32; ++x) {
            const double from_middle = std::abs((x + 0.5) / 8 - 2);
            EXPECT_NEAR(alpha_of_column(image, x), std::clamp((1.5 - from_middle) / 2, 0.0, 0.5), 0.01) << x;
        }
    }
}

TEST(MotionBlur, ASpinningBarSweepsArcsRatherThanChords) {
    const Scene scene = scene_from(
        camera, card, "animate = [{time = 1, rotation = [0, 0, 0]}, {time = 2, rotation = [0, 0, 180]}]");
    const LinearImage image = linear(scene, open_for(1));
    double found = 0, expected = 0;
    for (int x = 24; x < 32; ++x) {
        for (int y = 0; y < 32; ++y) {
            found += image.at(x, y).a;
            expected +=
                2 * std::asin(0.5 / std::hypot((x + 0.5) / 8 - 2, (y + 0.5) / 8 - 2)) / std::numbers::pi;
        }
    }
    EXPECT_NEAR(found / expected, 1, 0.02);
}

TEST(MotionBlur, ATurntableBlursByItsTurn) {
    // In half a turn, the card's mean width is 2 / pi.
    LiveScene scene(scene_from(camera, card, ""));
    RenderOptions options = open_for(0.5);
    options.time.reset(), options.turntable = true, options.duration = options.fps = 1;
    double width = 0;
    render_frames(scene, options, Pixels::linear,
                  [&](size_t /*number*/, const Frame& frame) { width = 4 * mean_of(frame.linear).a; });
    EXPECT_NEAR(width, 2 / std::numbers::pi, 0.01);
}

TEST(MotionBlur, OnlyThePathTracerOffersIt) {
    EXPECT_THROW(check(RenderOptions{.shutter = 0.1}), std::invalid_argument);
}

}  // namespace
}  // namespace halation
