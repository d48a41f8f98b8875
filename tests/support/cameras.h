#pragma once

// Scenes in which a camera's blur can be measured.
#include "support/scenes.h"

namespace halation {

// Tronnier's US patent 2,673,491, as pbrt scales it and lays it out.
inline constexpr std::string_view double_gauss_text =
    "# D-GAUSS F/2\n#\tradius\t axpos\tN\taperture\n"
    "29.475\t3.76\t1.67\t25.2\n84.83\t\t0.12\t1\t25.2\n19.275 4.025 1.67 23\n40.77 3.275 1.699 23\n"
    "12.75 5.705 1 18\n0 4.5 0 17.1\n-14.495 1.18 1.603 17\n40.77 6.065 1.658 20\n-20.385 0.19 1 20\n"
    "437.065 3.22 1.717 20\n-39.73 0 1 20\n";

// A 50 mm f/2 lens at the origin, focused 2 m down -Z. The picture is the middle 1 mm of a sensor that has
// 1536 pixels in 24 mm.
inline constexpr double film_pixel = 1 / 64.0;  // In millimetres.
inline RenderOptions close_crop() {
    RenderOptions options = plain_options(64);
    options.eye = Vec3d(0), options.target = Vec3d(0, 0, -1), options.fov.reset();
    options.sensor = Vec2d(1), options.focal_length = 50, options.f_number = 2, options.focus = 2.0;
    options.aa = Antialiasing::msaa;
    return options;
}

// A white square at this depth, which is about 3 of those pixels wide.
inline constexpr double spot_side = 3 * film_pixel / 51.282051;
inline Scene spot_at(double depth) {
    return scene_of(square_mesh(), unlit(Vec3f(1)),
                    translation({0, 0, -depth}) * scaling(Vec3d(depth * spot_side / 2)));
}

// What a picture's alpha makes of that spot.
struct Blur {
    double area = 0;  // In pixels.
    Vec2d middle{0};
    double diameter = 0;  // Of the even disc that spreads as much, once the spot's own size is taken off.

    explicit Blur(const LinearImage& image) {
        double squares = 0;
        for (int y = 0; y < image.height; ++y) {
            for (int x = 0; x < image.width; ++x) {
                const Vec2d at = Vec2d(x, y) + 0.5 - Vec2d(image.width, image.height) / 2.0;
                const double alpha = image.at(x, y).a;
                area += alpha, middle += at * alpha, squares += dot(at, at) * alpha;
            }
        }
        middle /= area;
        diameter = std::sqrt(std::max(8 * (squares / area - dot(middle, middle) - (area + 1) / 6), 0.0));
    }
};

}  // namespace halation
