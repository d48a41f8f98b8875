// Fast approximate antialiasing (Lottes 2009, "FXAA"). A pixel on a jagged edge follows its step of the
// staircase to both ends, works out from that how much of it the true edge would cut off, and takes that much
// of its neighbour across the edge. Edges are found as the eye would see them, but light is blended linearly.
#include <vector>

#include "core/buffer.h"
#include "core/lane_vectors.h"
#include "core/parallel.h"
#include "render/film.h"

namespace halation::HALATION_TARGET {
namespace {

constexpr int search_reach = 24;  // Of the search for a step's ends, in pixels.
constexpr float least_contrast = 1 / 8.f, faintest_edge = 1 / 256.f;
// Corners and diagonals tie in which way an edge runs. Sums of whole steps are exact, so that rounding in the
// shading does not decide those.
constexpr float luma_steps = 1024;
constexpr float speck_softening = 0.5f;
constexpr size_t band_height = 16;

// The picture's perceived brightness, with its border repeated so that no search leaves it. Emptiness counts
// as darker than black, so an outline is an edge whatever is later put behind it.
class Lumas {
public:
    Lumas(const Negative& negative, float exposure)
        : stride(negative.light.width + 2 * search_reach + lane_count),
          values_(size_t(stride) * (negative.light.height + 2 * search_reach)) {
        const int height = negative.light.height;
        parallel_ranges(height + 2 * search_reach, band_height, [&](size_t begin, size_t end) {
            for (size_t y = begin; y < end; ++y)
                fill_row(negative, exposure, std::clamp(int(y) - search_reach, 0, height - 1),
                         &values_[y * stride]);
        });
    }

    [[nodiscard]] const float* at(int x, int y) const {
        return &values_[size_t(y + search_reach) * stride + x + search_reach];
    }

    const int stride;

private:
    void fill_row(const Negative& negative, float exposure, int y, float* row) const {
        const int width = negative.light.width;
        for (int x = 0; x < width; x += lane_count) {
            const Gather pixels(min(lane_index() + x, Int(width - 1)) << 2);
            const Float4 light = pixels(&negative.light.at(0, y).x);
            Float3 color = xyz(light) * exposure;
            if (!negative.unlit.pixels.empty()) color += xyz(pixels(&negative.unlit.at(0, y).x));
            const Float luma = sqrt(max(dot(color, {0.299f, 0.587f, 0.114f}), 0.f)) + (light.w - 1.f);
            store(to_float(round_to_int(min(luma, 64.f) * luma_steps)) * (1 / luma_steps),
                  row + search_reach + x);
        }
        std::fill_n(row, search_reach, row[search_reach]);
        std::fill(row + search_reach + width, row + stride, row[search_reach + width - 1]);
    }

    Buffer<float> values_;
};

// For a row of pixels: which neighbour each is blended with, and how much.
struct Blend {
    Int x = 0, y = 0;
    Float share = 0.f;
};

struct End {
    Float distance;
    Float change;  // Of the luma on the edge, there.
};

// Walks along an edge until its luma, the mean of the two sides, has changed by `enough`.
HALATION_INLINE End find_end(const float* lumas, int first, Mask walking, Int along, Int across,
                             Float on_edge, Float enough) {
    End end{search_reach + 0.5f, 0.f};
    Int at = lane_index() + first;
    for (int step = 1; step <= search_reach && any(walking); ++step) {
        at += along;
        const Float change = (Gather(at)(lumas).x + Gather(at + across)(lumas).x) * 0.5f - on_edge;
        const Mask arrived = walking && abs(change) >= enough;
        end = {select(arrived, Float(float(step) - 0.5f), end.distance), select(arrived, change, end.change)};
        walking = walking && !arrived;
    }
    return end;
}

HALATION_INLINE Blend find_blend(const float* lumas, int stride) {
    const auto at = [&](int x, int y) { return load(lumas + ptrdiff_t{y} * stride + x); };
    const Float middle = at(0, 0), up = at(0, -1), down = at(0, 1), left = at(-1, 0), right = at(1, 0);
    const Float brightest = max(middle, max(max(up, down), max(left, right)));
    const Float contrast = brightest - min(middle, min(min(up, down), min(left, right)));
    const Mask on_an_edge = contrast > max(brightest * least_contrast, faintest_edge);
    if (!any(on_an_edge)) return {};

    // An edge runs across the direction in which the luma bends most.
    Float bend_x = 0.f, bend_y = 0.f;
    for (int i = -1; i <= 1; ++i) {
        const float weight = i == 0 ? 2 : 1;
        bend_x += abs(at(-1, i) + at(1, i) - 2.f * at(0, i)) * weight;
        bend_y += abs(at(i, -1) + at(i, 1) - 2.f * at(i, 0)) * weight;
    }
    const Mask level = bend_y >= bend_x;
    const Float before = select(level, up, left), after = select(level, down, right);
    const Mask is_before = abs(before - middle) >= abs(after - middle);
    const Float other = select(is_before, before, after), on_edge = (middle + other) * 0.5f;
    const Int side = select(is_before, Int(-1), Int(1));
    const Int x = select(level, Int(0), side), y = side - x, along = select(level, Int(1), Int(stride));

    // Gather takes no negative offsets, so they are counted from the corner of the search.
    const int corner = search_reach * stride + search_reach;
    const auto end_towards = [&](Int direction) {
        return find_end(lumas - corner, corner, on_an_edge, direction, x + y * stride, on_edge,
                        abs(other - middle) * 0.25f);
    };
    const End back = end_towards(-along), ahead = end_towards(along);
    const Float nearer_change = select(back.distance < ahead.distance, back.change, ahead.change);
    // The true edge cuts this pixel only if the other side takes over at the nearer end.
    const Float cut =
        select(nearer_change * (other - middle) > 0.f,
               0.5f - min(back.distance, ahead.distance) / (back.distance + ahead.distance), Float(0.f));

    // A speck has no staircase, and is softened by how far it stands out from its surroundings.
    const Float around =
        (2.f * (up + down + left + right) + at(-1, -1) + at(1, -1) + at(-1, 1) + at(1, 1)) * (1 / 12.f);
    const Float alone = saturate(abs(around - middle) / contrast);
    const Float speck = square(square(alone) * (3.f - 2.f * alone)) * speck_softening;
    return {x, y, select(on_an_edge, max(cut, speck), Float(0.f))};
}

struct Change {
    Vec4f* pixel;
    Vec4f value;
};

void blend_row(const Lumas& lumas, Negative& negative, int y, std::vector<Change>& changes) {
    const int width = negative.light.width, height = negative.light.height;
    for (int first = 0; first < width; first += lane_count) {
        const Blend blend = find_blend(lumas.at(first, y), lumas.stride);
        const Int columns = lane_index() + first;
        alignas(Int) int32_t other_x[lane_count], other_y[lane_count];
        alignas(Float) float shares[lane_count];
        store(min(max(columns + blend.x, Int(0)), Int(width - 1)), other_x);
        store(min(max(blend.y + y, Int(0)), Int(height - 1)), other_y);
        store(blend.share, shares);
        for_each_lane(blend.share > 0.f && columns < width, [&](int lane) {
            for (LinearImage* image : {&negative.light, &negative.unlit}) {
                if (image->pixels.empty()) continue;
                Vec4f& pixel = image->at(first + lane, y);
                changes.push_back(
                    {&pixel, pixel + (image->at(other_x[lane], other_y[lane]) - pixel) * shares[lane]});
            }
        });
    }
}

}  // namespace

// Few pixels change, so the changes are kept aside until all are known, rather than the picture copied.
void smooth_edges(Negative& negative, float exposure) {
    const Lumas lumas(negative, exposure);
    std::vector<std::vector<Change>> bands(negative.light.height / band_height + 1);
    parallel_ranges(negative.light.height, band_height, [&](size_t begin, size_t end) {
        for (size_t y = begin; y < end; ++y) blend_row(lumas, negative, int(y), bands[begin / band_height]);
    });
    parallel_for(bands.size(), [&](size_t band) {
        for (const Change& change : bands[band]) *change.pixel = change.value;
    });
}

}  // namespace halation::HALATION_TARGET
