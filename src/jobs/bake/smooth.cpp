// An à-trous filter along rows and columns (Dammertz et al. 2010), steered by variance. Texels trade light in
// pairs, so none is lost, even where a few samples hold most of it.
#include <algorithm>

#include "core/denormals.h"
#include "core/parallel.h"
#include "jobs/bake/retouch.h"

namespace halation::baking {
namespace {

// For each texel, how firmly it is tied to the one `step` further along each axis.
struct LongTies {
    int step = 1;
    std::vector<Vec2f> ties;
};

void for_each_measured(const Texels& texels, const auto& visit) {
    parallel_ranges(texels.measured.size(), 8192, [&](size_t begin, size_t end) {
        const FlushDenormals flush_denormals;
        for (size_t i = begin; i < end; ++i) visit(size_t{texels.measured[i]});
    });
}

size_t stride_of(const Texels& texels, const LongTies& level, int axis) {
    return size_t(level.step) * (axis == 0 ? 1 : texels.sheet.side());
}

LongTies doubled(const Texels& texels, const LongTies& level) {
    LongTies twice{2 * level.step, level.ties};
    for_each_measured(texels, [&](size_t i) {
        for (int axis = 0; axis < 2; ++axis) {
            if (level.ties[i][axis] > 0)
                twice.ties[i][axis] *= level.ties[i + stride_of(texels, level, axis)][axis];
        }
    });
    return twice;
}

// Calls mix(texel, before, its tie, after, its tie) along rows and then columns, and keeps what it returns.
void sweep(const Texels& texels, const LongTies& level, LinearImage& light, LinearImage& spare,
           const auto& mix) {
    for (int axis = 0; axis < 2; ++axis) {
        const size_t stride = stride_of(texels, level, axis);
        for_each_measured(texels, [&](size_t i) {
            const float back = i >= stride ? level.ties[i - stride][axis] : 0, ahead = level.ties[i][axis];
            spare.pixels[i] = mix(light.pixels[i], light.pixels[back > 0 ? i - stride : i], back,
                                  light.pixels[ahead > 0 ? i + stride : i], ahead);
        });
        std::swap(light, spare);
    }
}

Vec4f mix_variances(const Vec4f& own, const Vec4f& a, float tie_a, const Vec4f& b, float tie_b) {
    return {Vec3f(own), own.w + (tie_a * (a.w - own.w) + tie_b * (b.w - own.w)) / 3};
}

// The share of their difference that two texels trade: none once it is several times their noise.
float traded_share(const Vec4f& a, const Vec4f& b, float tie, float variances_apart) {
    const float difference = brightness(a) - brightness(b), limit = variances_apart * (a.w + b.w);
    const float closeness = difference * difference < limit ? 1 - difference * difference / limit : 0;
    return 0.28f * tie * closeness * closeness;
}

Vec4f mix_light(const Vec4f& own, const Vec4f& a, float tie_a, const Vec4f& b, float tie_b,
                float variances_apart) {
    const float from_a = traded_share(own, a, tie_a, variances_apart),
                from_b = traded_share(own, b, tie_b, variances_apart);
    const float kept = 1 - from_a - from_b;
    // Neighbours share some of their noise by now, so it falls more slowly than if they did not.
    const float variance = kept * kept * own.w + from_a * from_a * a.w + from_b * from_b * b.w;
    return {Vec3f(kept * own + from_a * a + from_b * b), 0.92f * variance + 0.08f * own.w};
}

// How far a texel outshines all that it is tied to. That is noise, even if its own samples chanced to agree.
float spike_of(const Texels& texels, const LongTies& level, const LinearImage& light, size_t i) {
    float brightest = 0;
    for (int axis = 0; axis < 2; ++axis) {
        const size_t stride = stride_of(texels, level, axis);
        if (i < stride || level.ties[i - stride][axis] == 0 || level.ties[i][axis] == 0) return 0;
        brightest =
            std::max({brightest, brightness(light.pixels[i - stride]), brightness(light.pixels[i + stride])});
    }
    return std::max(brightness(light.pixels[i]) - brightest, 0.f);
}

}  // namespace

void smooth(const Texels& texels, LinearImage& light) {
    struct Pass {
        int level;
        float variances_apart;
    };
    // Near neighbours mix readily, so that no speck is left, and far ones do not, or they would flatten the
    // light. Wide steps leave a fine grain where they meet an obstacle, which the last two remove.
    constexpr std::array<Pass, 7> passes{{{0, 60}, {1, 16}, {2, 8}, {3, 4}, {4, 3}, {1, 6}, {0, 30}}};
    constexpr size_t level_count = 5;
    std::vector<LongTies> levels{{1, texels.ties}};
    for (Vec2f& ties : levels[0].ties) ties = max(ties, 0.f);
    while (levels.size() < level_count) levels.push_back(doubled(texels, levels.back()));
    LinearImage spare = light;
    const auto variances = [](auto&&... arguments) { return mix_variances(arguments...); };
    // A texel's own variance is too uncertain to be trusted when it is low. When it is high, it is no fluke.
    LinearImage usual = light;
    for (const int i : {0, 1, 2}) sweep(texels, levels[i], usual, spare, variances);
    for (const uint32_t i : texels.measured) {
        const float spike = spike_of(texels, levels[0], light, i);
        light.pixels[i].w = std::max({usual.pixels[i].w, light.pixels[i].w / 2, spike * spike / 2});
    }
    usual = {};
    for (const Pass& pass : passes) {
        sweep(texels, levels[pass.level], light, spare,
              [&](auto&&... arguments) { return mix_light(arguments..., pass.variances_apart); });
    }
}

}  // namespace halation::baking
