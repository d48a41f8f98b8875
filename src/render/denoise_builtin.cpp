// The à-trous filter of Dammertz et al. 2010, "Edge-Avoiding À-Trous Wavelet Transform for fast Global
// Illumination Filtering", steered by variance as in Schied et al. 2017, "Spatiotemporal Variance-Guided
// Filtering". It works on light divided by albedo, so that textures stay sharp.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "core/buffer.h"
#include "core/denormals.h"
#include "core/parallel.h"
#include "render/denoise.h"

namespace halation {
namespace {

constexpr int widest_step = 16;

// Two pixels stop mixing at these squared distances, tuned on path-traced interiors. The one for normals
// shrinks as the step grows: a pixel on a crease has a blended normal, and still needs its nearest
// neighbours.
constexpr float variances_apart = 22, normals_apart = 0.7f;

// Each row holds one run of floats for each channel, so that loops along a row vectorise.
template <int Channels>
class Planes {
public:
    Planes(int columns, int rows)
        : width(columns), height(rows), pitch_(columns + stagger), values_(pitch_ * Channels * rows) {}

    [[nodiscard]] float& at(int channel, int x, int y) { return values_[index(channel, x, y)]; }
    [[nodiscard]] float at(int channel, int x, int y) const { return values_[index(channel, x, y)]; }
    [[nodiscard]] Vec3f vector(int x, int y) const { return {at(0, x, y), at(1, x, y), at(2, x, y)}; }
    void set_vector(int x, int y, Vec3f value) {
        for (int channel = 0; channel < 3; ++channel) at(channel, x, y) = value[channel];
    }

    int width, height;

private:
    // Runs that were a power of two apart would compete for one set of the cache.
    static constexpr int stagger = 16;

    [[nodiscard]] size_t index(int channel, int x, int y) const {
        return (size_t(y) * Channels + channel) * pitch_ + x;
    }

    size_t pitch_;
    Buffer<float> values_;
};

using Normals = Planes<3>;
using LightPlanes = Planes<4>;  // Red, green, blue, and the variance of their luminance.
constexpr int variance_channel = 3;

float square(float x) { return x * x; }
float luminance(Vec3f color) { return 0.2126f * color.r + 0.7152f * color.g + 0.0722f * color.b; }

template <class Body>
void for_each_row(int height, const Body& body) {
    parallel_ranges(height, 16, [&](size_t begin, size_t end) {
        [[maybe_unused]] const FlushDenormals flush;
        for (size_t y = begin; y < end; ++y) body(int(y));
    });
}

// It has a floor, since even a black surface reflects a little. Light and albedo are both premultiplied, so
// their quotient does not fade at a silhouette.
Vec3f divisor(const NoisyPicture& picture, int x, int y) {
    const float alpha = picture.light.at(x, y).a;
    return alpha > 0 ? glm::max(Vec3f(picture.guide_albedo.at(x, y)), 0.04f * alpha) : Vec3f(1);
}

void demodulate(const NoisyPicture& picture, LightPlanes& light, Normals& normals) {
    const Vec3f unlike_any_normal(4);
    for_each_row(light.height, [&](int y) {
        for (int x = 0; x < light.width; ++x) {
            const Vec4f color = picture.light.at(x, y), guide = picture.guide_normal.at(x, y);
            const Vec3f albedo = divisor(picture, x, y);
            light.set_vector(x, y, Vec3f(color) / albedo);
            // Rounding can make a variance negative, and infinity times a weight of 0 would be NaN.
            light.at(variance_channel, x, y) =
                std::min(std::max(0.f, guide.w / square(luminance(albedo))), 1e36f);
            normals.set_vector(x, y, color.a > 0 ? Vec3f(guide) / color.a : unlike_any_normal);
        }
    });
}

// A pixel that an emitter partly covers has a firefly's variance, and would be spread into a glow. It differs
// in having a neighbour that is surely bright, and is given the variance of the dark side.
void protect_rims(LightPlanes& light) {
    enum : int { surely_above, surely_below };
    Planes<2> bounds(light.width, light.height);
    for_each_row(light.height, [&](int y) {
        for (int x = 0; x < light.width; ++x) {
            const float mean = luminance(light.vector(x, y));
            const float deviation = std::sqrt(light.at(variance_channel, x, y));
            bounds.at(surely_above, x, y) = deviation < 0.1f * mean ? mean : 0;
            bounds.at(surely_below, x, y) = mean + deviation;
        }
    });
    for_each_row(light.height, [&](int y) {
        for (int x = 0; x < light.width; ++x) {
            float bright = 0, dark = std::numeric_limits<float>::max();
            for (const int row : {std::max(y - 1, 0), y, std::min(y + 1, light.height - 1)}) {
                for (const int column : {std::max(x - 1, 0), x, std::min(x + 1, light.width - 1)}) {
                    bright = std::max(bright, bounds.at(surely_above, column, row));
                    dark = std::min(dark, bounds.at(surely_below, column, row));
                }
            }
            float& variance = light.at(variance_channel, x, y);
            if (bright > 8 * dark) variance = std::min(variance, square(dark));
        }
    });
}

// From 1 for pixels that differ by nothing, to 0. Unlike Schied's weight it takes the variance of both, so a
// firefly gives its neighbours as much light as it loses, and the picture keeps its mean.
[[gnu::always_inline]] inline float likeness(Vec3f color_change, float variances, Vec3f normal_change,
                                             int step) {
    const float color_distance =
        luminance({std::abs(color_change.r), std::abs(color_change.g), std::abs(color_change.b)});
    const float distance = square(color_distance);
    // The last two terms keep the quotient finite where there is no noise.
    const float limit = variances_apart * variances + distance * 1e-3f + std::numeric_limits<float>::min();
    const float nearness = 1 - distance / limit - dot(normal_change, normal_change) * (step / normals_apart);
    return square((nearness + std::abs(nearness)) / 2);  // GCC makes a branch of max(nearness, 0).
}

constexpr int run_length = 256;

// Filters the pixels of row y from `first` on with the kernel (1/2, 1, 1/2) each way, its taps `step` apart.
void filter_run(const LightPlanes& from, const Normals& normals, int step, int first, int y,
                LightPlanes& to) {
    const int count = std::min(run_length, from.width - first);
    std::array<float, run_length> red{}, green{}, blue{}, variance{}, weights{};
    const auto add_tap = [&](int right, int row, float kernel) {
        const int end = std::min(count, from.width - first - right);
        for (int i = std::max(0, -first - right); i < end; ++i) {
            const int x = first + i, column = x + right;
            const Vec3f change = from.vector(column, row) - from.vector(x, y);
            const float tap_variance = from.at(variance_channel, column, row);
            const float weight = kernel * likeness(change, tap_variance + from.at(variance_channel, x, y),
                                                   normals.vector(column, row) - normals.vector(x, y), step);
            red[i] += weight * change.r;
            green[i] += weight * change.g;
            blue[i] += weight * change.b;
            variance[i] += square(weight) * tap_variance;
            weights[i] += weight;
        }
    };
    for (const int down : {-step, 0, step}) {
        if (y + down < 0 || y + down >= from.height) continue;
        for (const int right : {-step, 0, step}) {
            if (right != 0 || down != 0) add_tap(right, y + down, right != 0 && down != 0 ? 0.25f : 0.5f);
        }
    }
    for (int i = 0; i < count; ++i) {
        const int x = first + i;
        const float share = 1 / (1 + weights[i]);
        to.set_vector(x, y, from.vector(x, y) + Vec3f(red[i], green[i], blue[i]) * share);
        to.at(variance_channel, x, y) = (from.at(variance_channel, x, y) + variance[i]) * square(share);
    }
}

void filter(LightPlanes& light, const Normals& normals) {
    LightPlanes next(light.width, light.height);
    for (int step = 1; step <= widest_step; step *= 2) {
        for_each_row(light.height, [&](int y) {
            for (int x = 0; x < light.width; x += run_length) filter_run(light, normals, step, x, y, next);
        });
        std::swap(light, next);
    }
}

LinearImage remodulate(const NoisyPicture& picture, const LightPlanes& light) {
    LinearImage result(light.width, light.height);
    for_each_row(light.height, [&](int y) {
        for (int x = 0; x < light.width; ++x)
            result.at(x, y) = {light.vector(x, y) * divisor(picture, x, y), picture.light.at(x, y).a};
    });
    return result;
}

}  // namespace

LinearImage denoise_builtin(const NoisyPicture& picture) {
    LightPlanes light(picture.light.width, picture.light.height);
    Normals normals(light.width, light.height);
    demodulate(picture, light, normals);
    protect_rims(light);
    filter(light, normals);
    return remodulate(picture, light);
}

}  // namespace halation
