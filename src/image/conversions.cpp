#include "image/conversions.h"

#include <algorithm>
#include <array>

#include "color/srgb.h"
#include "core/parallel.h"

namespace halation {
namespace {

template <class To, class From, class Convert>
Image<To> converted(const Image<From>& image, const Convert& convert) {
    Image<To> result(image.width, image.height);
    parallel_ranges(image.pixels.size(), 1 << 16, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) result.pixels[i] = convert(image.pixels[i]);
    });
    return result;
}

size_t quantized(float value, size_t top) {
    return value > 0 ? size_t(2 * std::min(value, 1.0f) * float(top) + 1) / 2 : 0;
}

}  // namespace

bool is_opaque(const ColorImage& image) {
    return std::ranges::all_of(image.pixels, [](Rgba8 pixel) { return pixel.a == 255; });
}

LinearImage to_linear(const ColorImage& image) {
    std::array<float, 256> light{};
    for (size_t i = 0; i < light.size(); ++i) light[i] = float(srgb_to_linear(double(i) / 255));
    return converted<Vec4f>(image, [&](Rgba8 pixel) {
        return Vec4f(light[pixel.r], light[pixel.g], light[pixel.b], 1) * (float(pixel.a) / 255);
    });
}

ColorImage to_bytes(const LinearImage& image, bool is_data) {
    constexpr size_t top = 64 * 255;  // Steps of at most a fifth of a byte's, even near black.
    std::array<uint8_t, top + 1> bytes{};
    for (size_t i = 0; i <= top; ++i)
        bytes[i] =
            uint8_t(quantized(float(is_data ? double(i) / top : linear_to_srgb(double(i) / top)), 255));
    return converted<Rgba8>(image, [&](const Vec4f& pixel) {
        const float scale = pixel.w > 0 && pixel.w < 1 ? 1 / pixel.w : 1;
        const auto byte = [&](float value) { return bytes[quantized(value * scale, top)]; };
        return Rgba8{byte(pixel.x), byte(pixel.y), byte(pixel.z), uint8_t(quantized(pixel.w, 255))};
    });
}

}  // namespace halation
