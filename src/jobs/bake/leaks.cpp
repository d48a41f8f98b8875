#include <algorithm>

#include "core/parallel.h"
#include "jobs/bake/retouch.h"

namespace halation::baking {
namespace {

constexpr float visible_contrast = 1.5f;
// A crevice is dim by nature, and would blot the open surface beside it.
constexpr float crevice_contrast = 12;

// A few texels in a square, sorted into the regions that walls divide them into.
class Regions {
public:
    static constexpr int none = -1;

    Regions(const Texels& texels, Texel corner, int side) : texels_(texels), corner_(corner), side_(side) {
        labels_.fill(none);
        for (int i = 0; i < side * side; ++i) claim(texel(i), i);
    }

    [[nodiscard]] Texel texel(int i) const { return corner_ + Texel(i % side_, i / side_); }
    [[nodiscard]] int size() const { return side_ * side_; }
    // None for a texel that is not measured, or is buried.
    [[nodiscard]] int of(Texel texel) const { return labels_[place(texel)]; }

private:
    [[nodiscard]] int place(Texel texel) const { return (texel.y - corner_.y) * side_ + texel.x - corner_.x; }
    [[nodiscard]] bool is_unclaimed(Texel texel) const {
        return clamp(texel, corner_, corner_ + side_ - 1) == texel && texels_.has_own_light(texel) &&
               of(texel) == none;
    }

    void claim(Texel texel, int label) {
        if (!is_unclaimed(texel)) return;
        labels_[place(texel)] = label;
        for (const Texel step : std::span(around).first(4)) {
            if (is_unclaimed(texel + step) && texels_.tie(texel, texel + step) != Texels::cut)
                claim(texel + step, label);
        }
    }

    const Texels& texels_;
    Texel corner_;
    int side_;
    std::array<int, 16> labels_{};
};

// The regions that may show between the four texels from `corner` on. If those are all of one, another may
// still poke in between two of them, as the corner of a room does.
Regions regions_near(const Texels& texels, Texel corner) {
    const Regions cell(texels, corner, 2);
    for (int i = 0; i < 4; ++i) {
        if (cell.of(cell.texel(i)) != 0) return cell;
    }
    return {texels, corner - 1, 4};
}

void darken_cell(const Texels& texels, Texel corner, const LinearImage& measured, LinearImage& light) {
    const Regions regions = regions_near(texels, corner);
    for (const Texel texel : {corner, corner + around[0], corner + around[1], corner + 1}) {
        if (regions.of(texel) == Regions::none) continue;
        const float own = brightness(measured.at(texel.x, texel.y));
        for (int i = 0; i < regions.size(); ++i) {
            const Texel other = regions.texel(i);
            if (regions.of(other) == Regions::none || regions.of(other) == regions.of(texel)) continue;
            const Vec4f& beyond = measured.at(other.x, other.y);
            Vec4f& kept = light.at(texel.x, texel.y);
            const float contrast =
                texels.space_at(other) == Space::open ? visible_contrast : crevice_contrast;
            if (contrast * brightness(beyond) < own && brightness(beyond) < brightness(kept)) kept = beyond;
        }
    }
}

// The mean of the neighbours that have light of their own. If they lie on both sides of a wall, those on the
// dark side.
std::optional<Vec4f> light_around(const Texels& texels, const LinearImage& light, Texel texel) {
    std::array<Vec4f, around.size()> found;
    size_t count = 0;
    float darkest = INFINITY;
    for (size_t k = 0; k < around.size(); ++k) {
        const Texel other = texel + around[k];
        if (!texels.has_own_light(other)) continue;
        darkest = std::min(darkest, brightness(found[count++] = light.at(other.x, other.y)));
    }
    Vec4f sum(0);
    float kept = 0;
    for (const Vec4f& value : std::span(found).first(count)) {
        if (brightness(value) <= 2 * visible_contrast * darkest) sum += value, ++kept;
    }
    return kept > 0 ? std::optional(sum / kept) : std::nullopt;
}

}  // namespace

void stop_leaks(const Texels& texels, LinearImage& light) {
    const LinearImage measured = light;
    for (const uint32_t i : texels.measured) {
        for (int axis = 0; axis < 2; ++axis) {
            if (texels.ties[i][axis] != Texels::cut) continue;
            const Texel texel = texels.sheet.texel(i);
            darken_cell(texels, texel, measured, light);
            darken_cell(texels, texel - around[1 - axis], measured, light);
        }
    }
}

std::vector<uint8_t> dilate(const Texels& texels, LinearImage& light) {
    std::vector<uint8_t> known(light.pixels.size());
    parallel_ranges(known.size(), 8192, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) {
            known[i] = texels.anchors[i] ? 1 : 0;
            if (known[i] != 0 && texels.spaces[i] != Space::buried) continue;
            if (const auto found = light_around(texels, light, texels.sheet.texel(i)))
                light.pixels[i] = *found, known[i] = 1;
        }
    });
    return known;
}

}  // namespace halation::baking
