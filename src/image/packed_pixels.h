#pragma once

// What BMP and TGA have in common: a pixel is a number, which is a palette's index or holds fields of bits.
#include <algorithm>
#include <array>

#include "image/byte_reader.h"

namespace halation {

class BitFields {
public:
    // Red, green, blue and alpha. Without alpha's bits, pixels are opaque.
    explicit BitFields(const std::array<uint32_t, 4>& masks) : masks_(masks) {
        for (size_t c = 0; c < 4; ++c) scales_[c] = masks[c] == 0 ? 0 : (255ULL << 32) / masks[c];
    }

    // Blue is lowest, in five bits of a 16-bit pixel or in eight of a larger one.
    static BitFields usual(unsigned depth, bool alpha) {
        if (depth <= 16) return BitFields({0x7c00, 0x3e0, 0x1f, alpha && depth == 16 ? 0x8000U : 0});
        return BitFields({0xff0000, 0xff00, 0xff, alpha && depth == 32 ? 0xff000000 : 0});
    }

    [[nodiscard]] bool has_alpha() const { return masks_[3] != 0; }

    [[nodiscard]] Rgba8 unpack(uint32_t pixel) const {
        const auto field = [&](size_t c) {
            return uint8_t(((pixel & masks_[c]) * scales_[c] + (1U << 31)) >> 32);
        };
        return {field(0), field(1), field(2), has_alpha() ? field(3) : uint8_t{255}};
    }

private:
    std::array<uint32_t, 4> masks_;
    std::array<uint64_t, 4> scales_{};
};

[[nodiscard]] inline Rgba8 look_up(std::span<const Rgba8> palette, size_t index, const ByteReader& reader) {
    if (index >= palette.size())
        reader.fail(fmt::format("a pixel uses colour {} of a palette of {}", index, palette.size()));
    return palette[index];
}

// Many programs fill a fourth channel with zeros, and mean nothing by it.
inline void drop_unused_alpha(DecodedImage& decoded) {
    if (!std::ranges::all_of(decoded.image.pixels, [](Rgba8 pixel) { return pixel.a == 0; })) return;
    for (Rgba8& pixel : decoded.image.pixels) pixel.a = 255;
    decoded.has_alpha = false;
}

}  // namespace halation
