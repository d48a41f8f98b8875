#include "jobs/false_colors.h"

#include <algorithm>
#include <array>

#include "jobs/lettering.h"

namespace halation::false_colors {
namespace {

Rgba8 opaque(const glm::ivec3& bytes) { return {uint8_t(bytes.r), uint8_t(bytes.g), uint8_t(bytes.b), 255}; }

}  // namespace

Rgba8 on_scale(float value) {
    constexpr std::array<uint32_t, 11> steps{0x203090, 0x2080e0, 0x20c0c0, 0x30b040, 0xf0e020, 0xf09020,
                                             0xe03020, 0x901040, 0xa040c0, 0xf0a0e0, 0xffffff};
    const auto step = [&](size_t i) {
        const uint32_t color = steps[std::min(i, steps.size() - 1)];
        return Vec3f(color >> 16, color >> 8 & 255, color & 255);
    };
    const auto whole = size_t(value);
    return opaque(mix(step(whole), step(whole + 1), value - float(whole)) + 0.5f);
}

Rgba8 of_channels(const Vec3f& channels) { return opaque(clamp(channels, 0.f, 1.f) * 255.f + 0.5f); }

Rgba8 on_checker(const Vec2f& uv) {
    constexpr int cells = 8, cell_side = 256;
    static const Image<float> letter = lettering("f", cell_side, cell_side);
    if (!std::isfinite(uv.x + uv.y)) return no_uvs;
    const glm::ivec2 texel = glm::ivec2(fract(uv) * float(cells * cell_side)) % (cells * cell_side);
    const glm::ivec2 cell = texel / cell_side, within = texel % cell_side;
    const bool dark = (cell.x + cell.y) % 2 == 1;
    if (letter.at(within.x, within.y) > 0.5f) return opaque(glm::ivec3(dark ? 255 : 0));
    return opaque(glm::ivec3(80 + 24 * cell, 200) / (dark ? 2 : 1));
}

}  // namespace halation::false_colors
