#pragma once

// A few dozen directions leave faint steps in a wide, soft shadow. Pairs of opposite neighbours even them
// out, where both lie in the pixel's plane and their mean is close to its value. So slopes and contacts stay
// as they are.
#include "render/shadows/kernels.h"
#include "shade/sky_shadow.h"

namespace halation::HALATION_TARGET {

// `shares` holds the bits of SkyShadow::Texel::shares.
HALATION_LOOP void smooth_row(const SkyTask& task, const PixelPlane& shares, int y) {
    constexpr int offsets[][2]{{3, 0},  {0, 3}, {2, 2},  {-2, 2}, {6, 1},
                               {-1, 6}, {5, 4}, {-4, 5}, {9, -3}, {3, 9}};
    const Survey& survey = task.survey;
    const int width = survey.view.width, height = survey.view.height;
    const float pixel_size = task.shadow.projector.pixel_size;
    for (int x = 0; x < width; x += lane_count) {
        const Int column = lane_index() + x, own = bits_of(load(shares.row(y) + x));
        const Float distance = load(survey.distances.row(y) + x);
        const Float tolerance = 3 * pixel_size * (survey.view.ortho ? Float(1.f) : abs(distance));
        Float green = 0.f, mirrored = 0.f, total = 0.5f;
        for (const auto& [dx, dy] : offsets) {
            const bool too_far = 30 * std::max(std::abs(dx), std::abs(dy)) > std::max(width, height);
            if (too_far || std::abs(dy) > std::min(y, height - 1 - y) || all(distance == 0.f)) continue;
            const auto ahead = [&](const PixelPlane& plane) { return load(plane.row(y + dy) + x + dx); };
            const auto behind = [&](const PixelPlane& plane) { return load(plane.row(y - dy) + x - dx); };
            const auto bend = [&, a = bits_of(ahead(shares)), b = bits_of(behind(shares))](int shift) {
                return to_float((a >> shift & 255) + (b >> shift & 255) - ((own >> shift & 255) << 1)) * 0.5f;
            };
            const Mask in_plane =
                column >= std::abs(dx) && column < width - std::abs(dx) &&
                abs(ahead(survey.distances) + behind(survey.distances) - 2.f * distance) < tolerance;
            const Float weight = select(in_plane, max(1.f - square(bend(8) * (1 / 20.f)), 0.f), Float(0.f));
            green += weight * bend(8), mirrored += weight * bend(24), total += weight;
        }
        const auto moved = [&](int shift, Float change) {
            return to_index(clamp(to_float(own >> shift & 255) + change / total, 0.f, 255.f)) << shift;
        };
        alignas(Int) float distances[lane_count];
        alignas(Int) int32_t smooth[lane_count];
        const auto& [normal_x, normal_y, normal_z] = survey.face_normals;
        const Int tag = to_index(
            tag_of({load(normal_x.row(y) + x), load(normal_y.row(y) + x), load(normal_z.row(y) + x)}));
        store(float_from_bits((bits_of(abs(distance)) & ~tag_mask) |
                              select(distance == 0.f, Int(0), tag & tag_mask)),
              distances);
        store(moved(0, green) | moved(8, green) | moved(16, green) | moved(24, mirrored), smooth);
        SkyShadow::Texel* texels = task.texels + size_t(y) * task.shadow.row_length + x;
        for (int lane = 0; lane < lane_count; ++lane)
            texels[lane] = {distances[lane], uint32_t(smooth[lane])};
    }
}

}  // namespace halation::HALATION_TARGET
