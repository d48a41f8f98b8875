#pragma once

#include <halation/image.h>
#include <halation/layer.h>
#include <halation/tone.h>

#include "color/balance.h"

namespace halation {

enum class Backdrop : uint8_t { transparent, color, environment };

// The triangle at a pixel's centre.
struct CentreHit {
    int32_t instance_plus_one, triangle;  // So that zeros mean nothing.
    Vec2f point;  // Barycentric. On a field, where `triangle` is negative, texture coordinates.
};

// Some of a picture's pixels.
struct Extent {
    PixelBox box;
    int64_t count = 0;

    void add(const Extent& other) {
        if (other.count == 0) return;
        box = count == 0
                  ? other.box
                  : PixelBox{std::min(box.left, other.box.left), std::min(box.top, other.box.top),
                             std::max(box.right, other.box.right), std::max(box.bottom, other.box.bottom)};
        count += other.count;
    }
    void add(int x, int y) { add({{x, y, x + 1, y + 1}, 1}); }
};

// Where what the pixels' centres see goes. Each array that is not null starts as zeros.
struct LayerFilm {
    float *depth = nullptr, *distance = nullptr;
    float *position = nullptr, *normal = nullptr, *albedo = nullptr;  // Three for each pixel.
    float* stage_position = nullptr;                                  // Likewise.
    int32_t* id = nullptr;
    CentreHit* hits = nullptr;
    Extent* covered = nullptr;  // One for each thread.
    const int32_t* instance_ids = nullptr;
};

// A picture that is not yet developed: unexposed, premultiplied, and on nothing.
struct Negative {
    LinearImage light;  // Its alpha includes that of `unlit`.
    LinearImage unlit;  // What is to come back as it is. Empty if there is nothing of the kind.
};

// Where a picture goes, and how its light becomes pixel values.
struct Film {
    ColorImage* color = nullptr;  // Either image may be null.
    LinearImage* linear = nullptr;
    float exposure = 1;         // The pixel value of one nit.
    float linear_exposure = 1;  // The same for the linear image.
    Tonemap tonemap = Tonemap::neutral;
    Balance balance;  // Of the light, in both images.
    Backdrop backdrop = Backdrop::transparent;
    Vec3f backdrop_color{0};  // Linear. It is neither exposed nor tone mapped, so it comes back exactly.
    const LayerFilm* layers = nullptr;
    // If set, the light goes here instead, and replaces this share of what was there.
    Negative* negative = nullptr;
    float share = 1;

    const Image<float>* ground_shadow = nullptr;  // The alpha of a black veil behind the model.

    [[nodiscard]] bool takes_light() const { return color || linear || negative; }
};

}  // namespace halation
