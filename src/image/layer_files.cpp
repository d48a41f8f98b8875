#include "image/layer_files.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "color/srgb.h"
#include "core/parallel.h"
#include "image/file_types.h"

namespace halation {
namespace {

constexpr double largest_16_bit = 65535;

uint16_t rounded(double value) { return uint16_t(std::lrint(std::clamp(value, 0.0, largest_16_bit))); }

// The least and greatest of the values that are not 0, which is the background's and always fits.
struct Span {
    double least = std::numeric_limits<double>::infinity(), most = -least;
};

Span span_of(const Layer& layer) {
    Span span;
    const auto include = [&](const auto& values) {
        for (const double value : values) {
            if (std::isnan(value)) throw Error(fmt::format("{} has values that are not numbers", layer.name));
            if (value != 0) span = {std::min(span.least, value), std::max(span.most, value)};
        }
    };
    std::visit(include, layer.values);
    return span;
}

void require_within(const Layer& layer, double low, double high) {
    constexpr double rounding = 1e-4;
    const auto [least, most] = span_of(layer);
    if (least >= low - rounding && most <= high + rounding) return;
    throw Error(
        fmt::format("{} reaches {:g}, but a 16-bit PNG holds {:g} to {:g}; save as .npz, .exr or .npy",
                    layer.name, most > high + rounding ? most : least, low, high));
}

void require_scale_fits(const Layer& layer, double scale) {
    const auto [least, most] = span_of(layer);
    if (least * scale > 0.5 && most * scale < largest_16_bit + 0.5) return;
    const double fitting = std::pow(10, std::floor(std::log10(largest_16_bit / most)));
    throw Error(fmt::format(
        "{} runs from {:g} to {:g}, but at depth-scale {:g} a 16-bit PNG holds {:g} to {:g}; {}save as .npz, "
        ".exr or .npy",
        layer.name, least, most, scale, 1 / scale, largest_16_bit / scale,
        least * fitting > 0.5 ? fmt::format("use depth-scale {:g}, or ", fitting) : ""));
}

// A layer of two channels gets a third that is 0.
template <class Map>
std::string mapped_png(const Layer& layer, const Map& map) {
    const size_t from = layer.channels, to = from == 1 ? 1 : 3, pixels = size_t(layer.width) * layer.height;
    std::vector<uint16_t> samples(pixels * to);
    const auto fill = [&](const auto& values) {
        parallel_ranges(pixels, 1 << 16, [&](size_t begin, size_t end) {
            for (size_t i = begin; i < end; ++i) {
                for (size_t c = 0; c < std::min(from, to); ++c)
                    samples[i * to + c] = rounded(map(double(values[i * from + c])));
            }
        });
    };
    std::visit(fill, layer.values);
    return encode_deep_png(layer.width, layer.height, samples);
}

}  // namespace

bool has_png_form(std::string_view layer) {
    constexpr std::array names{"depth", "distance", "id", "normal", "uv", "albedo", "flow"};
    return std::ranges::find(names, layer) != names.end();
}

std::string layer_png(const Layer& layer, double depth_scale) {
    if (layer.name == "depth" || layer.name == "distance") {
        require_scale_fits(layer, depth_scale);
        return mapped_png(layer, [&](double depth) { return depth * depth_scale; });
    }
    if (layer.name == "albedo") {
        require_within(layer, 0, 1);
        return mapped_png(layer, [](double light) { return linear_to_srgb(light) * largest_16_bit; });
    }
    const double low = layer.name == "normal" ? -1 : 0, high = layer.name == "id" ? largest_16_bit : 1;
    require_within(layer, low, high);
    return mapped_png(
        layer, [&, step = largest_16_bit / (high - low)](double value) { return (value - low) * step; });
}

std::string flow_png(const Layer& flow, const std::vector<bool>& covered,
                     std::vector<std::string>& warnings) {
    const auto* values = std::get_if<LayerValues<float>>(&flow.values);
    if (!values || flow.channels != 2) throw Error("flow must have two floats for each pixel");
    constexpr double steps_per_pixel = 64, zero = 32768;
    std::vector<uint16_t> samples(3 * covered.size());
    bool all_fit = true;
    for (size_t i = 0; i < covered.size(); ++i) {
        const Vec2d stored = Vec2d((*values)[2 * i], (*values)[2 * i + 1]) * steps_per_pixel + zero;
        const bool fits =
            all(greaterThanEqual(stored, Vec2d(0)) && lessThanEqual(stored, Vec2d(largest_16_bit)));
        all_fit = all_fit && fits;
        samples[3 * i] = rounded(fits ? stored.x : zero);
        samples[3 * i + 1] = rounded(fits ? stored.y : zero);
        samples[3 * i + 2] = fits && (covered[i] || stored != Vec2d(zero)) ? 1 : 0;
    }
    if (!all_fit)
        warnings.emplace_back(
            "flow that is unknown, or over the 512 pixels that a 16-bit PNG holds, is marked as not valid");
    return encode_deep_png(flow.width, flow.height, samples);
}

}  // namespace halation
