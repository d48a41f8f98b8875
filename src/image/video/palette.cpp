// Colours are chosen by splitting: the group with the largest squared error is cut at its mean, across its
// widest channel, until there are enough groups.
#include "image/video/palette.h"

#include <algorithm>
#include <bit>
#include <span>

#include "core/parallel.h"

namespace halation {
namespace {

constexpr size_t most_colors = 255;

uint32_t cell_of(Rgba8 color) { return (color.r >> 1) << 14 | (color.g >> 1) << 7 | color.b >> 1; }

// The top bit is repeated at the bottom, so that black and white are both exact.
Vec3f color_of(uint32_t cell) {
    const auto widen = [](uint32_t bits) { return (bits & 127) << 1 | (bits & 127) >> 6; };
    return {widen(cell >> 14), widen(cell >> 7), widen(cell)};
}

struct Tally {
    uint32_t cell, pixels;
};

struct Group {
    explicit Group(std::span<Tally> tallies) : members(tallies) {
        double pixels = 0;
        for (const Tally& tally : members)
            mean += Vec3d(color_of(tally.cell)) * double(tally.pixels), pixels += tally.pixels;
        mean /= pixels;
        for (const Tally& tally : members) {
            const Vec3d offset = Vec3d(color_of(tally.cell)) - mean;
            errors += offset * offset * double(tally.pixels);
        }
    }

    [[nodiscard]] double error() const { return members.size() > 1 ? errors.r + errors.g + errors.b : 0; }

    std::span<Tally> members;
    Vec3d mean{0}, errors{0};
};

std::vector<Group> split_into(size_t count, std::span<Tally> tallies) {
    std::vector<Group> groups;
    if (!tallies.empty()) groups.emplace_back(tallies);
    while (!groups.empty() && groups.size() < count) {
        Group& worst = *std::ranges::max_element(groups, {}, &Group::error);
        if (worst.error() == 0) break;
        const Vec3d errors = worst.errors;
        const int widest = errors.r >= std::max(errors.g, errors.b) ? 0 : errors.g >= errors.b ? 1 : 2;
        const auto above = std::ranges::partition(worst.members, [&](const Tally& tally) {
            return color_of(tally.cell)[widest] <= worst.mean[widest];
        });
        worst = Group(worst.members.first(worst.members.size() - above.size()));
        groups.emplace_back(above);
    }
    return groups;
}

// Two of the palette's colours, and how many of each 64 pixels take the second.
struct Blend {
    uint8_t first, second, share, unused;
};

size_t nearest(std::span<const Vec3f> colors, const Vec3f& wanted, size_t left_out = SIZE_MAX) {
    size_t best = 0;
    float least = INFINITY;
    for (size_t i = 0; i < colors.size(); ++i) {
        const Vec3f offset = colors[i] - wanted;
        if (const float error = dot(offset, offset); error < least && i != left_out) least = error, best = i;
    }
    return best;
}

// The second colour is sought on the far side of the wanted one from the first.
Blend blend_for(std::span<const Vec3f> colors, const Vec3f& wanted) {
    const size_t first = nearest(colors, wanted);
    const Vec3f miss = wanted - colors[first];
    const size_t second = nearest(colors, wanted + 2.f * miss, first);
    const Vec3f step = colors[second] - colors[first];
    const float share = std::clamp(dot(miss, step) / std::max(dot(step, step), 1.f), 0.f, 0.5f);
    return {uint8_t(first), uint8_t(second), uint8_t(std::lround(64 * share)), 0};
}

// Bayer's 8 x 8 matrix: the bits of x ^ y and of y, interleaved and reversed.
constexpr auto thresholds = [] {
    std::array<std::array<uint8_t, 8>, 8> matrix{};
    for (int y = 0; y < 8; ++y) {
        for (int x = 0; x < 8; ++x) {
            for (int bit = 0; bit < 3; ++bit)
                matrix[y][x] = matrix[y][x] << 2 | ((x ^ y) >> bit & 1) << 1 | (y >> bit & 1);
        }
    }
    return matrix;
}();

}  // namespace

Palette::Palette(std::optional<Rgba8> exact) : exact_(exact), cells_(1 << 21) {}

void Palette::count(const ColorImage& image) {
    for (const Rgba8 pixel : image.pixels) {
        if (pixel == exact_) continue;
        uint32_t& pixels = cells_[cell_of(pixel)];
        if (pixels < UINT32_MAX) ++pixels;
    }
}

void Palette::choose() {
    std::vector<Tally> tallies;
    for (uint32_t cell = 0; cell < cells_.size(); ++cell) {
        if (cells_[cell] > 0) tallies.push_back({cell, cells_[cell]});
    }
    std::vector<Vec3f> chosen;
    if (exact_) chosen.emplace_back(exact_->r, exact_->g, exact_->b);
    for (const Group& group : split_into(most_colors - chosen.size(), tallies))
        chosen.emplace_back(round(group.mean));
    for (const Vec3f& color : chosen)
        colors_.push_back({uint8_t(color.r), uint8_t(color.g), uint8_t(color.b), 255});
    parallel_ranges(tallies.size(), 1024, [&](size_t begin, size_t end) {
        for (const Tally& tally : std::span(tallies).subspan(begin, end - begin))
            cells_[tally.cell] = std::bit_cast<uint32_t>(blend_for(chosen, color_of(tally.cell)));
    });
}

std::vector<uint8_t> Palette::indices(const ColorImage& image) const {
    std::vector<uint8_t> all(image.pixels.size());
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            const Rgba8 pixel = image.at(x, y);
            if (pixel == exact_) continue;
            const auto blend = std::bit_cast<Blend>(cells_[cell_of(pixel)]);
            all[size_t(y) * image.width + x] =
                thresholds[y % 8][x % 8] < blend.share ? blend.second : blend.first;
        }
    }
    return all;
}

}  // namespace halation
