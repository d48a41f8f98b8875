#include "raster/layers.h"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace halation {

void LayerBlender::blend(std::span<const Layer> layers, int sample_count) {
    pixel_starts_.assign(tile_pixels + 1, 0);
    for (const Layer& layer : layers) ++pixel_starts_[layer.sample % tile_pixels];
    std::partial_sum(pixel_starts_.begin(), pixel_starts_.end(), pixel_starts_.begin());
    by_pixel_.resize(layers.size());
    for (auto layer = layers.rbegin(); layer != layers.rend(); ++layer)
        by_pixel_[--pixel_starts_[layer->sample % tile_pixels]] = *layer;

    transmittance.assign(size_t(sample_count) * tile_pixels, 1);
    const size_t room = std::max(id.size(), layers.size() + block_pixels);
    id.resize(room), x.resize(room), y.resize(room), weight.resize(room);
    count = 0;
    for (int pixel = 0; pixel < tile_pixels; ++pixel) {
        const uint32_t first = pixel_starts_[pixel], end = pixel_starts_[pixel + 1];
        if (first < end) blend_pixel(std::span(by_pixel_).subspan(first, end - first), sample_count);
    }
}

void LayerBlender::blend_pixel(std::span<Layer> layers, int sample_count) {
    // Nearest first, each layer takes its alpha of what is left of its sample; `alpha` then holds that share.
    std::ranges::sort(layers, [](const Layer& a, const Layer& b) {
        return std::tie(a.depth, a.id) > std::tie(b.depth, b.id);
    });
    for (Layer& layer : layers) {
        layer.alpha *= transmittance[layer.sample];
        transmittance[layer.sample] -= layer.alpha;
    }

    std::ranges::sort(layers, [](const Layer& a, const Layer& b) {
        return std::tie(a.id, a.sample) < std::tie(b.id, b.sample);
    });
    const int slot = layers.front().sample % tile_pixels;
    for (auto layer = layers.begin(); layer != layers.end();) {
        id[count] = layer->id;
        float share = 0;
        int sum_x = 0, sum_y = 0, samples = 0;
        for (; layer != layers.end() && layer->id == id[count]; ++layer, ++samples) {
            const SamplePosition position = sample_position(layer->sample / tile_pixels, sample_count);
            share += layer->alpha, sum_x += position.x, sum_y += position.y;
        }
        x[count] = float(slot_x(slot)) + float(sum_x) / float(samples * subpixels);
        y[count] = float(slot_y(slot)) + float(sum_y) / float(samples * subpixels);
        weight[count] = share / float(sample_count);
        if (share > 0) ++count;
    }
}

}  // namespace halation
