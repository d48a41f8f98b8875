#include <halation/frame_io.h>

#include <fmt/format.h>

#include <cmath>
#include <stdexcept>

#include "color/srgb.h"
#include "core/parallel.h"

namespace halation {

// Porter and Duff's "over" (1984). The picture's alpha is straight, so its edges hold the model's colour
// alone, and no background's.
ColorImage composite(const ColorImage& picture, const ColorImage& photograph) {
    if (picture.width != photograph.width || picture.height != photograph.height ||
        picture.pixels.size() != photograph.pixels.size()) {
        throw std::invalid_argument(fmt::format("the picture is {}x{}, but the photograph is {}x{}",
                                                picture.width, picture.height, photograph.width,
                                                photograph.height));
    }
    const auto& light = linear_of_bytes();
    const auto byte = [](double value) { return uint8_t(std::lround(255 * value)); };
    const auto over = [&](Rgba8 front, Rgba8 back) {
        if (front.a == 0) return back;
        if (front.a == 255) return front;
        const double cover = front.a / 255.0, alpha = std::lerp(back.a / 255.0, 1.0, cover);
        const auto mix = [&](uint8_t Rgba8::* channel) {
            return byte(
                linear_to_srgb(std::lerp(light[back.*channel], light[front.*channel], cover / alpha)));
        };
        return Rgba8{mix(&Rgba8::r), mix(&Rgba8::g), mix(&Rgba8::b), byte(alpha)};
    };
    ColorImage result = photograph;
    parallel_ranges(result.pixels.size(), 1 << 16, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) result.pixels[i] = over(picture.pixels[i], result.pixels[i]);
    });
    return result;
}

}  // namespace halation
