#include "raster/glazes.h"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace halation {

void GlazeBlender::blend(std::span<const Glaze> glazes, int sample_count) {
    pixel_starts_.assign(tile_pixels + 1, 0);
    for (const Glaze& glaze : glazes) ++pixel_starts_[glaze.sample % tile_pixels];
    std::partial_sum(pixel_starts_.begin(), pixel_starts_.end(), pixel_starts_.begin());
    by_pixel_.resize(glazes.size());
    for (auto glaze = glazes.rbegin(); glaze != glazes.rend(); ++glaze)
        by_pixel_[--pixel_starts_[glaze->sample % tile_pixels]] = *glaze;

    transmittance.assign(size_t(sample_count) * tile_pixels, 1);
    const size_t room = std::max(id.size(), glazes.size() + block_pixels);
    id.resize(room), x.resize(room), y.resize(room), weight.resize(room);
    count = 0;
    for (int pixel = 0; pixel < tile_pixels; ++pixel) {
        const uint32_t first = pixel_starts_[pixel], end = pixel_starts_[pixel + 1];
        if (first < end) blend_pixel(std::span(by_pixel_).subspan(first, end - first), sample_count);
    }
}

void GlazeBlender::blend_pixel(std::span<Glaze> glazes, int sample_count) {
    // Nearest first, each glaze takes its alpha of what is left of its sample; `alpha` then holds that share.
    std::ranges::sort(glazes, [](const Glaze& a, const Glaze& b) {
        return std::tie(a.depth, a.id) > std::tie(b.depth, b.id);
    });
    for (Glaze& glaze : glazes) {
        glaze.alpha *= transmittance[glaze.sample];
        transmittance[glaze.sample] -= glaze.alpha;
    }

    std::ranges::sort(glazes, [](const Glaze& a, const Glaze& b) {
        return std::tie(a.id, a.sample) < std::tie(b.id, b.sample);
    });
    const int slot = glazes.front().sample % tile_pixels;
    for (auto glaze = glazes.begin(); glaze != glazes.end();) {
        id[count] = glaze->id;
        float share = 0;
        int sum_x = 0, sum_y = 0, samples = 0;
        for (; glaze != glazes.end() && glaze->id == id[count]; ++glaze, ++samples) {
            const SamplePosition position = sample_position(glaze->sample / tile_pixels, sample_count);
            share += glaze->alpha, sum_x += position.x, sum_y += position.y;
        }
        x[count] = float(slot_x(slot)) + float(sum_x) / float(samples * subpixels);
        y[count] = float(slot_y(slot)) + float(sum_y) / float(samples * subpixels);
        weight[count] = share / float(sample_count);
        if (share > 0) ++count;
    }
}

}  // namespace halation
