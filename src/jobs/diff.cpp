#include <halation/diff.h>
#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "color/difference.h"
#include "color/srgb.h"
#include "core/parallel.h"
#include "jobs/stored_picture.h"

namespace halation {
namespace {

// Each gives sRGB from 0 to 1, with straight alpha.
Vec4d encoded(Rgba8 pixel) { return Vec4d(pixel.r, pixel.g, pixel.b, pixel.a) / 255.0; }
Vec4d encoded(const std::array<uint16_t, 4>& pixel) {
    return Vec4d(pixel[0], pixel[1], pixel[2], pixel[3]) / 65535.0;
}
Vec4d encoded(const Vec4f& pixel) {
    if (pixel.a <= 0) return Vec4d(0);
    const double alpha = std::min(pixel.a, 1.f);
    return {linear_to_srgb(pixel.r / alpha), linear_to_srgb(pixel.g / alpha), linear_to_srgb(pixel.b / alpha),
            alpha};
}

// Most values are one of the 256 that a byte holds, and a table is far quicker than a power.
double decoded(double value) {
    static const auto& table = linear_of_bytes();
    const auto byte = size_t(std::clamp(value, 0.0, 1.0) * 255);
    return double(byte) / 255 == value ? table[byte] : srgb_to_linear(value);
}

struct PixelDifference {
    double squared_error = 0, delta_e = 0;
};

// Blended as a browser does it, in sRGB.
PixelDifference compare_over(double background, const Vec4d& a, const Vec4d& b) {
    const auto seen = [&](const Vec4d& pixel) { return Vec3d(pixel) * pixel.a + background * (1 - pixel.a); };
    const auto lab = [](const Vec3d& c) { return to_lab({decoded(c.r), decoded(c.g), decoded(c.b)}); };
    const Vec3d first = seen(a), second = seen(b);
    if (first == second) return {};
    return {dot(first - second, first - second) / 3, ciede2000(lab(first), lab(second))};
}

PixelDifference compare(const Vec4d& a, const Vec4d& b) {
    const PixelDifference on_black = compare_over(0, a, b);
    if (a.a == 1 && b.a == 1) return on_black;
    const PixelDifference on_white = compare_over(1, a, b);
    return {(on_black.squared_error + on_white.squared_error) / 2,
            std::max(on_black.delta_e, on_white.delta_e)};
}

void add_statistics(Difference& difference) {
    const auto& all = difference.delta_e.pixels;
    std::vector<float> changed;
    std::ranges::copy_if(all, std::back_inserter(changed), [](float value) { return value > 0; });
    difference.changed_pixels = changed.size();
    if (changed.empty()) return;
    difference.mean = std::accumulate(changed.begin(), changed.end(), 0.0) / double(all.size());
    difference.max = std::ranges::max(changed);
    if (const size_t above = all.size() / 100; above < changed.size()) {
        std::ranges::nth_element(changed, changed.begin() + ptrdiff_t(above), std::greater());
        difference.p99 = changed[above];
    }
}

template <class Pixel>
void check_pixels(const Image<Pixel>& image, std::string_view name) {
    if (image.pixels.empty() || image.pixels.size() != size_t(image.width) * image.height)
        throw std::invalid_argument(fmt::format("{} is empty, or its pixels do not fit its size", name));
    if constexpr (std::same_as<Pixel, Vec4f>) {
        const auto bad =
            std::ranges::find_if(image.pixels, [](const Vec4f& p) { return any(isnan(p) || isinf(p)); });
        if (const auto i = bad - image.pixels.begin(); bad != image.pixels.end())
            throw Error(
                fmt::format("{}: pixel ({}, {}) is not finite", name, i % image.width, i / image.width));
    }
}

template <class A, class B>
Difference compare(const Image<A>& a, const Image<B>& b, std::string_view a_name = "the first picture",
                   std::string_view b_name = "the second picture") {
    check_pixels(a, a_name);
    check_pixels(b, b_name);
    if (a.width != b.width || a.height != b.height) {
        throw Error(fmt::format("{} is {} x {} pixels, but {} is {} x {}", a_name, a.width, a.height, b_name,
                                b.width, b.height));
    }
    Difference difference{.delta_e = {a.width, a.height}};
    std::vector<double> row_errors(a.height);
    parallel_for(a.height, [&](size_t y) {
        double sum = 0;
        for (size_t i = y * a.width; i < (y + 1) * a.width; ++i) {
            bool same = false;
            if constexpr (std::same_as<A, B>) same = a.pixels[i] == b.pixels[i];
            const PixelDifference pixel =
                same ? PixelDifference() : compare(encoded(a.pixels[i]), encoded(b.pixels[i]));
            difference.delta_e.pixels[i] = float(pixel.delta_e);
            sum += pixel.squared_error;
        }
        row_errors[y] = sum;
    });
    const double error = std::accumulate(row_errors.begin(), row_errors.end(), 0.0) / double(a.pixels.size());
    difference.psnr = error > 0 ? -10 * std::log10(error) : INFINITY;
    add_statistics(difference);
    return difference;
}

Rgba8 heat(float delta_e) {
    const std::array<Vec3f, 6> ramp{
        {{0, 0, 0}, {30, 40, 170}, {190, 40, 160}, {250, 120, 40}, {255, 225, 50}, {255, 255, 255}}};
    const float place = std::min(std::sqrt(delta_e), 5.f);
    const size_t below = std::min(size_t(place), size_t{4});
    const Vec3f color = round(mix(ramp[below], ramp[below + 1], place - float(below)));
    return {uint8_t(color.r), uint8_t(color.g), uint8_t(color.b), 255};
}

}  // namespace

Difference diff(const ColorImage& a, const ColorImage& b) { return compare(a, b); }
Difference diff(const LinearImage& a, const LinearImage& b) { return compare(a, b); }

Difference diff(const std::filesystem::path& a, const std::filesystem::path& b) {
    std::array<StoredPicture, 2> pictures;
    parallel_for(2, [&](size_t i) { pictures.at(i) = load_picture(i == 0 ? a : b); });
    return std::visit(
        [&](const auto& first, const auto& second) { return compare(first, second, a.string(), b.string()); },
        pictures[0], pictures[1]);
}

ColorImage heat_map(const Difference& difference) {
    const Image<float>& values = difference.delta_e;
    ColorImage map(values.width, values.height);
    parallel_ranges(map.pixels.size(), 1 << 14, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) map.pixels[i] = heat(values.pixels[i]);
    });
    return map;
}

}  // namespace halation
