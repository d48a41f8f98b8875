#include "image/mipmap.h"

#include <array>
#include <cmath>
#include <cstring>

#include "color/srgb.h"
#include "core/parallel.h"

namespace halation {
namespace {

constexpr size_t rows_per_task = 32;

struct Channel {
    int shift;
    uint32_t max;
};

template <TexelFormat Format>
constexpr auto channels = [] {
    if constexpr (Format == TexelFormat::color) {
        return std::array<Channel, 3>{{{0, 2047}, {11, 2047}, {22, 1023}}};
    } else {
        return std::array<Channel, 4>{{{0, 255}, {8, 255}, {16, 255}, {24, 255}}};
    }
}();

// Channel by channel, in plain loops that the compiler vectorises.
template <TexelFormat Format>
void halve_row(const uint32_t* source, const Level& from, int y, uint32_t* row, int width,
               std::vector<float>& sums) {
    constexpr bool squared = Format == TexelFormat::color;
    const int source_width = int(from.width);
    const auto vertical = halving_shares(y, int(from.height));
    std::fill_n(row, width, 0);
    for (const Channel channel : channels<Format>) {
        sums.assign(source_width + 2, 0);
        for (int tap = 0; tap < 3 && vertical[tap] > 0; ++tap) {
            const uint32_t* texels = source + size_t(2 * y + tap) * from.row_length;
            const float share = vertical[tap];
            for (int x = 0; x < source_width; ++x) {
                const auto value = float(int32_t(texels[x] >> channel.shift & channel.max));
                sums[x] += share * (squared ? value * value : value);
            }
        }
        for (int x = 0; x < width; ++x) {
            const auto horizontal = halving_shares(x, source_width);
            const float* three = &sums[size_t(2) * x];
            const float mean = horizontal[0] * three[0] + horizontal[1] * three[1] + horizontal[2] * three[2];
            // NOLINTNEXTLINE(bugprone-incorrect-roundings): never negative, and lround does not vectorise.
            row[x] |= uint32_t(int32_t((squared ? std::sqrt(mean) : mean) + 0.5f)) << channel.shift;
        }
    }
}

void encode_colors(const Rgba8* pixels, uint32_t* row, int width) {
    static const auto table = [] {
        std::array<std::array<uint32_t, 256>, 3> words{};
        for (int c = 0; c < 3; ++c) {
            const Channel channel = channels<TexelFormat::color>[c];
            for (int byte = 0; byte < 256; ++byte) {
                words[c][byte] = std::lround(std::sqrt(srgb_to_linear(byte / 255.0)) * channel.max)
                                 << channel.shift;
            }
        }
        return words;
    }();
    for (int x = 0; x < width; ++x)
        row[x] = table[0][pixels[x].r] | table[1][pixels[x].g] | table[2][pixels[x].b];
}

template <TexelFormat Format>
void fill_level(Mipmap& mipmap, size_t index, const ColorImage& image) {
    const Level& level = mipmap.levels[index];
    const int width = int(level.width), height = int(level.height);
    uint32_t* texels = &mipmap.texels[level.first_texel];
    parallel_ranges(height, rows_per_task, [&](size_t begin, size_t end) {
        std::vector<float> sums;
        for (int y = int(begin); y < int(end); ++y) {
            uint32_t* row = texels + size_t(y) * level.row_length;
            if (index > 0) {
                const Level& above = mipmap.levels[index - 1];
                halve_row<Format>(&mipmap.texels[above.first_texel], above, y, row, width, sums);
            } else if (Format == TexelFormat::color) {
                encode_colors(&image.at(0, y), row, width);
            } else {
                std::memcpy(row, &image.at(0, y), width * sizeof(Rgba8));
            }
            row[width] = row[0];
        }
    });
    std::copy_n(texels, level.row_length, texels + size_t(height) * level.row_length);
}

}  // namespace

size_t add_level(std::vector<Level>& levels, int width, int height) {
    levels.push_back({float(width), float(height),
                      levels.empty() ? 0 : int32_t(texels_through(levels.back())), width + 1});
    return texels_through(levels.back());
}

Mipmap make_mipmap(const ColorImage& image, TexelFormat format) {
    Mipmap mipmap;
    size_t texel_count = 0;
    for (int width = image.width, height = image.height; width > 0 || height > 0; width /= 2, height /= 2) {
        texel_count = add_level(mipmap.levels, std::max(width, 1), std::max(height, 1));
    }
    mipmap.texels = Buffer<uint32_t>(texel_count);
    const auto fill =
        format == TexelFormat::color ? fill_level<TexelFormat::color> : fill_level<TexelFormat::data>;
    for (size_t level = 0; level < mipmap.levels.size(); ++level) fill(mipmap, level, image);
    return mipmap;
}

}  // namespace halation
