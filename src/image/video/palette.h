#pragma once

#include <halation/image.h>

#include <optional>

namespace halation {

// Up to 255 colours for a set of pictures. First count them all, then choose, and then index any of them.
class Palette {
public:
    // Pixels of the `exact` colour keep it.
    explicit Palette(std::optional<Rgba8> exact);

    void count(const ColorImage& image);
    void choose();

    [[nodiscard]] const std::vector<Rgba8>& colors() const { return colors_; }

    // Dithered in a fixed pattern, so that what stands still in a video does not shimmer.
    [[nodiscard]] std::vector<uint8_t> indices(const ColorImage& image) const;

private:
    std::optional<Rgba8> exact_;
    // One for each colour of 7 bits a channel: how many pixels have it, or once chosen, how to mix it.
    std::vector<uint32_t> cells_;
    std::vector<Rgba8> colors_;
};

}  // namespace halation
