#pragma once

#include "core/lane_vectors.h"
#include "stage/strand_data.h"

namespace halation {

struct Stage;

// Fills in the Thicket of a stage that has strands, unless it has one. Faces within it count as a great many
// fibres.
void grow_thicket(Stage& stage);

}  // namespace halation

namespace halation::HALATION_TARGET {

// How many fibres lie around a point.
struct Depths {
    Float octants[8];
    Float walled = 0.f;  // The share of them that have a face.

    HALATION_LOOP Depths(const Thicket& thicket, Float3 position) {
        const Float3 at = (position - splat(thicket.corner)) * thicket.per_cell - splat(0.5f);
        const auto within = [](Float x, int count) { return clamp(x, 0.f, float(count) - 1.01f); };
        const Float3 inside{within(at.x, thicket.counts.x), within(at.y, thicket.counts.y),
                            within(at.z, thicket.counts.z)};
        const int row = thicket.counts.x, slice = row * thicket.counts.y;
        const Gather cell((to_int(inside.x) + to_int(inside.y) * row + to_int(inside.z) * slice) *
                          Thicket::cell_words);
        const Float3 shares = each(inside, [](Float x) { return x - floor(x); });
        for (Float& depth : octants) depth = 0.f;
        for (int i = 0; i < 8; ++i) {
            const float* words =
                thicket.depths + Thicket::cell_words * ((i & 1) + (i >> 1 & 1) * row + (i >> 2) * slice);
            const Float weight = corner_weight(i, shares);
            walled += cell(words + 8).x * weight;
            for (int first = 0; first < 8; first += 4) {
                const auto [x, y, z, w] = cell(words + first) * weight;
                octants[first] += x, octants[first + 1] += y, octants[first + 2] += z,
                    octants[first + 3] += w;
            }
        }
    }

    // The gaps count for most, so it is the light that gets through which is blended.
    [[nodiscard]] HALATION_LOOP Float towards(Float3 direction) const {
        const Float3 shares = each(direction, [](Float x) { return saturate(0.5f + 0.866f * x); });
        Float clear = 0.f;
        for (int i = 0; i < 8; ++i) clear += corner_weight(i, shares) * fast_reciprocal(1.f + octants[i]);
        return max(1.f / clear - 1.f, 0.f);
    }

private:
    static HALATION_INLINE Float corner_weight(int corner, Float3 shares) {
        return (corner & 1 ? shares.x : 1.f - shares.x) * (corner & 2 ? shares.y : 1.f - shares.y) *
               (corner & 4 ? shares.z : 1.f - shares.z);
    }
};

}  // namespace halation::HALATION_TARGET
