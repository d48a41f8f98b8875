#pragma once

// What makes measured texels into a light map that can be filtered. The steps run in this order.
#include <halation/image.h>

#include "jobs/bake/texels.h"

namespace halation::baking {

// Evens out noise, but not across walls, creases or real changes. Each texel's w is the variance of its mean
// of red, green and blue.
void smooth(const Texels& texels, LinearImage& light);

// Filtering blends each four texels that meet. Where a wall runs between them, the bright side gives way.
void stop_leaks(const Texels& texels, LinearImage& light);

// Gives buried texels, and those just outside the charts, their neighbours' light. Returns which texels then
// have any.
[[nodiscard]] std::vector<uint8_t> dilate(const Texels& texels, LinearImage& light);

// Makes the two sides of each seam in a smooth surface agree.
void mend_seams(const Texels& texels, LinearImage& light);

// Fills the rest of an image from the nearest texels that are `known`, so that mipmaps stay true to them.
template <class Pixel>
void flood(Image<Pixel>& image, std::vector<uint8_t> known) {
    std::vector<uint32_t> queue;
    const auto spread_from = [&](uint32_t from) {
        const auto reach = [&](bool is_there, uint32_t to) {
            if (is_there && known[to] == 0)
                known[to] = 2, image.pixels[to] = image.pixels[from], queue.push_back(to);
        };
        const uint32_t width = image.width, x = from % width;
        reach(x > 0, from - 1), reach(x + 1 < width, from + 1);
        reach(from >= width, from - width), reach(from + width < known.size(), from + width);
    };
    for (uint32_t i = 0; i < known.size(); ++i) {
        if (known[i] == 1) spread_from(i);
    }
    for (size_t next = 0; next < queue.size();) spread_from(queue[next++]);
}

[[nodiscard]] inline float brightness(const Vec3f& light) { return (light.r + light.g + light.b) / 3; }

// The four texels that bilinear filtering reads at a point, and their weights.
struct Taps {
    Taps(const Vec2f& point, int side);

    [[nodiscard]] Vec4f read(const LinearImage& image) const {
        Vec4f sum(0);
        for (int k = 0; k < 4; ++k) sum += image.pixels[texels[k]] * weights[k];
        return sum;
    }

    std::array<uint32_t, 4> texels{};
    Vec4f weights{0};
};

}  // namespace halation::baking
