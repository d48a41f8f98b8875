#include "render/reprojection.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/parallel.h"

namespace halation {
namespace {

template <class Pixel, class Visit>
void for_each_pixel(const Image<Pixel>& image, const Visit& visit) {
    parallel_ranges(image.height, 8, [&](size_t begin, size_t end) {
        for (auto y = int(begin); y < int(end); ++y) {
            for (int x = 0; x < image.width; ++x) visit(x, y);
        }
    });
}

// Calls visit(x, y) for a pixel and those around it.
template <class Pixel, class Visit>
void for_each_near(const Image<Pixel>& image, int x, int y, const Visit& visit) {
    for (int row = std::max(y - 1, 0); row <= std::min(y + 1, image.height - 1); ++row) {
        for (int column = std::max(x - 1, 0); column <= std::min(x + 1, image.width - 1); ++column)
            visit(column, row);
    }
}

template <class Pixel>
const Pixel& clamped(const Image<Pixel>& image, int x, int y) {
    return image.at(std::clamp(x, 0, image.width - 1), std::clamp(y, 0, image.height - 1));
}

// The pixel in which a point lies that is inside the picture.
template <class Pixel>
const Pixel& pixel_at(const Image<Pixel>& image, int x, int y, const Vec2f& offset) {
    const Vec2f point = Vec2f(x, y) + offset + 0.5f;
    return clamped(image, int(point.x), int(point.y));
}

// How far depths within two pixels may differ on one surface. The gentler side counts, since the other may be
// past an outline.
float depth_tolerance(const Image<Motion>& motions, int x, int y) {
    const float depth = motions.at(x, y).earlier_depth;
    const auto rise = [&](int dx, int dy) {
        const bool inside = x + dx >= 0 && x + dx < motions.width && y + dy >= 0 && y + dy < motions.height;
        return inside ? std::abs(motions.at(x + dx, y + dy).earlier_depth - depth) : no_depth;
    };
    return 2 * (std::min(rise(-1, 0), rise(1, 0)) + std::min(rise(0, -1), rise(0, 1))) +
           1e-4f * std::abs(depth);
}

// Catmull and Rom's, for four pixels and a point `t` of the way between the middle two. Bilinear weights
// would blur the history a little more with every frame.
std::array<float, 4> cubic_weights(float t) {
    const float s = 1 - t;
    return {-0.5f * t * s * s, s + t * s * (1 - 1.5f * t), t + t * s * (1 - 1.5f * s), -0.5f * s * t * t};
}

Vec4f resampled(const LinearImage& image, int x, int y, const Vec2f& offset) {
    if (std::abs(offset.x) + std::abs(offset.y) < 1e-4f) return image.at(x, y);
    const Vec2f whole = floor(offset);
    const auto across = cubic_weights(offset.x - whole.x), down = cubic_weights(offset.y - whole.y);
    Vec4f sum(0);
    for (int j = 0; j < 4; ++j) {
        for (int i = 0; i < 4; ++i)
            sum += clamped(image, x + int(whole.x) + i - 1, y + int(whole.y) + j - 1) * (across[i] * down[j]);
    }
    return sum;
}

// Motion says nothing of shadows, highlights or what is seen through glass. So the history is also held
// within the range of the new samples around the pixel.
Vec4f blended(const LinearImage& earlier, const LinearImage& sample, int x, int y, const Vec2f& source,
              float count) {
    const Vec4f& fresh = sample.at(x, y);
    if (count == 1 || earlier.pixels.empty()) return fresh;
    Vec4f low = fresh, high = fresh;
    for_each_near(sample, x, y, [&](int column, int row) {
        low = min(low, sample.at(column, row)), high = max(high, sample.at(column, row));
    });
    if (low == high) return fresh;
    const Vec4f kept = clamp(resampled(earlier, x, y, source), low, high);
    return kept + (fresh - kept) / count;
}

template <class Pixel>
void fit(Image<Pixel>& image, const LinearImage& model) {
    if (image.width != model.width || image.height != model.height) image = {model.width, model.height};
}

}  // namespace

// A pixel goes with the nearest surface around it, so that an object takes its soft outline along.
Image<Vec2f> find_sources(const Image<Motion>& motions, Image<float>& nearest_depths) {
    Image<Vec2f> sources(motions.width, motions.height);
    const Image<float> earlier = std::exchange(nearest_depths, {motions.width, motions.height});
    for_each_pixel(motions, [&](int x, int y) {
        int front_x = x, front_y = y;
        float farthest = -no_depth;
        for_each_near(motions, x, y, [&](int column, int row) {
            const Motion& motion = motions.at(column, row);
            if (motion.depth < motions.at(front_x, front_y).depth) front_x = column, front_y = row;
            farthest = std::max(farthest, motion.earlier_depth);
        });
        const Motion& front = motions.at(front_x, front_y);
        nearest_depths.at(x, y) = front.depth;
        sources.at(x, y) = Vec2f(NAN);
        const Vec2f point = Vec2f(x, y) + front.back + 0.5f;
        if (!(point.x >= 0 && point.x < float(earlier.width) && point.y >= 0 &&
              point.y < float(earlier.height)))
            return;
        // Something nearer has just uncovered the surface; something farther means that it has just appeared.
        const float found = pixel_at(earlier, x, y, front.back),
                    tolerance = depth_tolerance(motions, front_x, front_y);
        if (found >= front.earlier_depth - tolerance && found <= farthest + tolerance)
            sources.at(x, y) = front.back;
    });
    return sources;
}

void reproject(const RunningMean& earlier, const Image<Vec2f>& sources, const Negative& sample,
               RunningMean& result) {
    fit(result.picture.light, sample.light), fit(result.picture.unlit, sample.unlit),
        fit(result.counts, sample.light);
    for_each_pixel(sources, [&](int x, int y) {
        const Vec2f source = sources.at(x, y);
        const bool has_history = !earlier.counts.pixels.empty() && !std::isnan(source.x);
        const float count = result.counts.at(x, y) =
            has_history ? pixel_at(earlier.counts, x, y, source) + 1 : 1;
        for (const auto part : {&Negative::light, &Negative::unlit}) {
            if (!(sample.*part).pixels.empty())
                (result.picture.*part).at(x, y) =
                    blended(earlier.picture.*part, sample.*part, x, y, source, count);
        }
    });
}

}  // namespace halation
