#include "image/heights.h"

#include <glm/geometric.hpp>

#include <algorithm>

#include "core/parallel.h"

namespace halation {

Vec2f slopes_at(const Image<float>& heights, int x, int y, bool tiles) {
    const auto slope = [tiles](int i, int size, const auto& height) {
        if (i > 0 && i < size - 1) return (height(i + 1) - height(i - 1)) * float(size) / 2;
        if (tiles) return (height((i + 1) % size) - height((i + size - 1) % size)) * float(size) / 2;
        return (height(std::min(i + 1, size - 1)) - height(std::max(i - 1, 0))) * float(size);
    };
    return {slope(x, heights.width, [&](int i) { return heights.at(i, y); }),
            slope(y, heights.height, [&](int i) { return heights.at(x, i); })};
}

bool is_grey(const ColorImage& image) {
    return std::ranges::all_of(image.pixels,
                               [](Rgba8 p) { return std::abs(p.r - p.g) < 16 && std::abs(p.b - p.g) < 16; });
}

ColorImage normals_of_heights(const ColorImage& grey) {
    constexpr float white = 0.01f;
    Image<float> heights(grey.width, grey.height);
    std::ranges::transform(grey.pixels, heights.pixels.begin(),
                           [](Rgba8 pixel) { return float(pixel.g) * (white / 255); });
    const float aspect = float(grey.width) / float(grey.height);
    ColorImage normals(grey.width, grey.height);
    parallel_for(grey.height, [&](size_t row) {
        for (int x = 0, y = int(row); x < grey.width; ++x) {
            const Vec2f slopes = slopes_at(heights, x, y, true);
            const Vec3f bytes = normalize(Vec3f(-slopes.x, slopes.y * aspect, 1)) * 127.5f + 128.f;
            normals.at(x, y) = {uint8_t(bytes.x), uint8_t(bytes.y), uint8_t(bytes.z), 255};
        }
    });
    return normals;
}

}  // namespace halation
