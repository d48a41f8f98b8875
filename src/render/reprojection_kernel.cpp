// Temporal antialiasing, pixel by pixel (Karis 2014, "High Quality Temporal Supersampling"): the mean of
// earlier frames is moved to where its surfaces are now, and takes in one new sample.
#include "render/reprojection.h"

#include <algorithm>

#include "core/lane_vectors.h"
#include "core/parallel.h"

namespace halation::HALATION_TARGET {
namespace {

struct Place {
    Int x, y;
};

// Beyond the border, the border's.
template <class Pixel>
HALATION_INLINE Float4 fetch(const Image<Pixel>& image, Int x, Int y) {
    const Int index =
        min(max(y, Int(0)), Int(image.height - 1)) * image.width + min(max(x, Int(0)), Int(image.width - 1));
    return Gather(index *
                  int(sizeof(Pixel) / sizeof(int32_t)))(reinterpret_cast<const float*>(image.pixels.data()));
}

// Writes a row of lanes, as far as the picture goes.
HALATION_INLINE void put(Image<float>& image, int x, int y, Float values) {
    alignas(Float) float pixels[lane_count];
    store(values, pixels);
    std::copy_n(pixels, std::min(lane_count, image.width - x), &image.at(x, y));
}

HALATION_INLINE void put(LinearImage& image, int x, int y, const Float4& values) {
    alignas(Float) Vec4f pixels[lane_count];
    store_interleaved(values, &pixels[0].x);
    std::copy_n(pixels, std::min(lane_count, image.width - x), &image.at(x, y));
}

HALATION_INLINE Float4 least(const Float4& a, const Float4& b) {
    return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z), min(a.w, b.w)};
}
HALATION_INLINE Float4 most(const Float4& a, const Float4& b) {
    return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z), max(a.w, b.w)};
}

// How far earlier depths within two pixels may differ on one surface. The gentler side counts, since the
// other may be past an outline.
HALATION_INLINE Float depth_tolerance(const Image<Motion>& motions, Place at, Float depth) {
    const auto rise = [&](int dx, int dy) {
        const Int x = at.x + dx, y = at.y + dy;
        const Mask inside = (x | y) > -1 && x < motions.width && y < motions.height;
        return select(inside, abs(fetch(motions, x, y).w - depth), Float(no_depth));
    };
    return 2.f * (min(rise(-1, 0), rise(1, 0)) + min(rise(0, -1), rise(0, 1))) + 1e-4f * abs(depth);
}

// Where some pixels' history lies.
struct Source {
    Float2 back;
    Place pixel;
    Mask trusted;  // Otherwise another surface was there.
    Float depth;   // For Afterimage::depths.
};

// A pixel goes with the nearest surface around it, so that an object takes its soft outline along.
HALATION_LOOP Source find_source(const Image<Motion>& motions, const Image<float>& earlier_depths, Place at) {
    Place front = at;
    Float nearest = no_depth, farthest_before = -no_depth;
    for (int i = 0; i < 9; ++i) {
        const Place other{at.x + (i + 1) % 3 - 1,
                          at.y + (i / 3 + 1) % 3 - 1};  // The pixel's own comes first.
        const Float4 motion = fetch(motions, other.x, other.y);
        const Mask nearer = motion.z < nearest;
        front = {select(nearer, other.x, front.x), select(nearer, other.y, front.y)};
        nearest = min(motion.z, nearest), farthest_before = max(motion.w, farthest_before);
    }
    const Float4 motion = fetch(motions, front.x, front.y);
    const Float x = to_float(at.x) + motion.x, y = to_float(at.y) + motion.y;
    const Mask inside =
        x > -0.5f && x < float(motions.width) - 0.5f && y > -0.5f && y < float(motions.height) - 0.5f;
    const Float2 back{select(inside, motion.x, Float(0.f)), select(inside, motion.y, Float(0.f))};
    const Place pixel{at.x + round_to_int(back.x), at.y + round_to_int(back.y)};

    // Something nearer has just uncovered the surface; something farther means that it has just appeared.
    const Float found = fetch(earlier_depths, pixel.x, pixel.y).x;
    const Float tolerance = all(found == motion.w) ? Float(0.f) : depth_tolerance(motions, front, motion.w);
    return {back, pixel, inside && found >= motion.w - tolerance && found <= farthest_before + tolerance,
            nearest};
}

// Catmull and Rom's, for four pixels and a point `t` of the way between the middle two. Bilinear weights
// would blur the history a little more with every frame.
HALATION_INLINE std::array<Float, 4> cubic_weights(Float t) {
    const Float s = 1.f - t;
    return {-0.5f * t * s * s, s + t * s * (1.f - 1.5f * t), t + t * s * (1.f - 1.5f * s), -0.5f * s * t * t};
}

HALATION_LOOP Float4 resampled(const LinearImage& image, Place at, Float2 offset) {
    if (all(abs(offset.x) + abs(offset.y) < 1e-4f)) return fetch(image, at.x, at.y);
    const Float2 whole{floor(offset.x), floor(offset.y)};
    const auto across = cubic_weights(offset.x - whole.x), down = cubic_weights(offset.y - whole.y);
    const Int left = at.x + to_int(whole.x) - 1, top = at.y + to_int(whole.y) - 1;
    Float4 sum{0.f, 0.f, 0.f, 0.f};
    for (int j = 0; j < 4; ++j) {
        for (int i = 0; i < 4; ++i) sum = sum + fetch(image, left + i, top + j) * (across[i] * down[j]);
    }
    return sum;
}

// Motion says nothing of shadows, highlights or what is seen through glass. So the history is also held
// within the range of the new samples around the pixel.
class Neighbourhood {
public:
    HALATION_LOOP Neighbourhood(const LinearImage& sample, Place at)
        : at_(at), fresh_(fetch(sample, at.x, at.y)), low_(fresh_), high_(fresh_) {
        for (int i = 1; i < 9; ++i) {
            const Float4 other = fetch(sample, at.x + (i + 1) % 3 - 1, at.y + (i / 3 + 1) % 3 - 1);
            low_ = least(other, low_), high_ = most(other, high_);
        }
    }

    [[nodiscard]] HALATION_INLINE Float4 blend_with(const LinearImage& earlier, Float2 back,
                                                    Float count) const {
        const Float4 range = high_ - low_;
        if (all(max(largest(xyz(range)), range.w) == 0.f)) return fresh_;
        const Float4 kept = least(most(resampled(earlier, at_, back), low_), high_);
        return fresh_ + (kept - fresh_) * (1.f - 1.f / count);
    }

private:
    Place at_;
    Float4 fresh_, low_, high_;
};

void reproject_vector(const Afterimage& before, const Image<Motion>& motions, const Negative& sample, int x,
                      int y, Afterimage& after) {
    const Place at{lane_index() + x, y};
    const Source source = find_source(motions, before.depths, at);
    put(after.depths, x, y, source.depth);
    Float counts[2];
    for (int i = 0; i < 2; ++i) {
        counts[i] = select(source.trusted,
                           fetch(before.means[i].counts, source.pixel.x, source.pixel.y).x + 1.f, Float(1.f));
        put(after.means[i].counts, x, y, counts[i]);
    }
    for (const auto part : {&Negative::light, &Negative::unlit}) {
        if ((sample.*part).pixels.empty()) continue;
        const Neighbourhood around(sample.*part, at);
        for (int i = 0; i < 2; ++i)
            put(after.means[i].picture.*part, x, y,
                around.blend_with(before.means[i].picture.*part, source.back, counts[i]));
    }
}

}  // namespace

void reproject(const Afterimage& before, const Image<Motion>& motions, const Negative& sample,
               Afterimage& after) {
    parallel_ranges(motions.height, 8, [&](size_t begin, size_t end) {
        for (size_t y = begin; y < end; ++y) {
            for (int x = 0; x < motions.width; x += lane_count)
                reproject_vector(before, motions, sample, x, int(y), after);
        }
    });
}

}  // namespace halation::HALATION_TARGET
