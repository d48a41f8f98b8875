// Debevec 2005, "A Median Cut Algorithm for Light Probe Sampling", on half a sphere.
#include "render/shadows/sky_axes.h"

#include <algorithm>
#include <numbers>
#include <span>
#include <vector>

#include "image/panorama.h"

namespace halation {
namespace {

constexpr int patch_columns = 32, patch_rows = 8;

// Some of the sky, and how much it deserves axes.
struct SkyPatch {
    SkyAxis sums;  // Its direction is weighted by importance.
    float importance;

    void add(const SkyPatch& other, float share = 1) {
        sums = {sums.direction + other.sums.direction * share,
                sums.solid_angle + other.sums.solid_angle * share, sums.ahead + other.sums.ahead * share,
                sums.behind + other.sums.behind * share};
        importance += other.importance * share;
    }
};

// The panorama's upper half, in its own axes. Its second level is small, but not blurred, so a sun stays a
// point.
std::vector<SkyPatch> half_of_the_sky(const StageEnvironment& environment) {
    constexpr int width = 256, height = width / 2;
    const Level& level = environment.levels[1];
    const int step = int(level.width) / width;  // 0 for a sky of one colour.
    const auto row_at = [&](int y) {
        return environment.texels + level.first_texel + y * step * level.row_length;
    };
    std::array<Vec3f, width> around;
    for (int x = 0; x < width; ++x) around[x] = panorama_direction((x + 0.5) / width, 0.5);

    std::vector<SkyPatch> patches(patch_columns * patch_rows);
    std::vector<Vec3f> middles(patches.size(), Vec3f(0));
    float total = 0;
    for (int y = 0; y < height / 2; ++y) {
        const Vec3f tilt = panorama_direction(0.5, (y + 0.5) / height);
        const float share = tilt.x * std::numbers::pi_v<float> / (2 * width * height);
        const Vec4f *row = row_at(y), *opposite = row_at(height - 1 - y);
        for (int first = 0; first < width; first += width / patch_columns) {
            Vec4f ahead(0), behind(0);
            Vec3f pull(0);
            for (int x = first; x < first + width / patch_columns; ++x) {
                const Vec4f a = row[x * step], b = opposite[(x + width / 2) % width * step];
                ahead += a, behind += b, pull += around[x] * dot(Vec3f(a + b), Vec3f(1));
            }
            const float bright = dot(Vec3f(ahead + behind), Vec3f(1)), light = share * environment.intensity;
            const int index = y * 2 * patch_rows / height * patch_columns + first * patch_columns / width;
            patches[index].add({{(pull * tilt.x + Vec3f(0, tilt.y * bright, 0)) * share,
                                 share * width / patch_columns, ahead * light, behind * light},
                                bright * share});
            middles[index] +=
                (around[first + width / patch_columns / 2] * tilt.x + Vec3f(0, tilt.y, 0)) * share;
            total += bright * share;
        }
    }
    // Dim parts still light the sides that bright ones do not reach.
    for (size_t i = 0; i < patches.size(); ++i) {
        const float even = 2 * patches[i].sums.solid_angle * (total > 0 ? total : 1);
        patches[i].add({{normalize(middles[i]) * even}, even});
    }
    return patches;
}

// Into two of equal importance, across the longest side. They share the patch that lies on the cut.
void cut_sky(std::vector<SkyPatch> patches, std::span<SkyAxis> axes) {
    SkyPatch all{};
    Box3f bounds;
    for (const SkyPatch& patch : patches) all.add(patch), bounds.add(patch.sums.direction / patch.importance);
    if (axes.size() == 1) {
        axes[0] = all.sums, axes[0].direction /= all.importance;
        return;
    }
    const Vec3f size = bounds.size();
    const int longest = size.x > std::max(size.y, size.z) ? 0 : size.z > size.y ? 2 : 1;
    std::ranges::sort(
        patches, {}, [=](const SkyPatch& patch) { return patch.sums.direction[longest] / patch.importance; });
    std::vector<SkyPatch> halves[2];
    float wanted = all.importance / 2;
    for (const SkyPatch& patch : patches) {
        const float first = std::clamp(wanted / patch.importance, 0.f, 1.f);
        if (first > 1e-4f) halves[0].emplace_back().add(patch, first);
        if (first < 1 - 1e-4f) halves[1].emplace_back().add(patch, 1 - first);
        wanted -= patch.importance;
    }
    cut_sky(std::move(halves[0]), axes.first(axes.size() / 2));
    cut_sky(std::move(halves[1]), axes.last(axes.size() / 2));
}

}  // namespace

std::array<SkyAxis, sky_axis_count> find_sky_axes(const StageEnvironment& environment) {
    std::array<SkyAxis, sky_axis_count> axes;
    cut_sky(half_of_the_sky(environment), axes);
    const glm::mat3 to_stage(environment.axes[0], environment.axes[1], environment.axes[2]);
    for (SkyAxis& axis : axes) axis.direction = normalize(to_stage * axis.direction);
    return axes;
}

}  // namespace halation
