// Three 32-bit counts, of theta_h, theta_d and phi_d. Then doubles: all the reds, the greens and the blues.
#include <algorithm>
#include <cstring>

#include "formats/measured/layouts.h"
#include "formats/write/surfaces.h"
#include "image/byte_reader.h"
#include "scene/own_lobes.h"

namespace halation::brdf_files {
namespace {

constexpr std::array merl_scales{1 / 1500.0, 1.15 / 1500, 1.66 / 1500};

}  // namespace

MeasuredBrdf read_merl(std::span<const std::byte> bytes) {
    ByteReader reader(as_image_bytes(bytes), "it is too short to be a measured BRDF");
    const uint32_t halves = reader.number(4), differences = reader.number(4), turns = reader.number(4);
    if (std::min({halves, differences, turns}) < 1 ||
        std::max({halves, differences, turns}) > brdf_limits::side) {
        throw Error(
            "it is not a measured BRDF: MERL's begin with the counts 90, 90 and 180, and RGL's with "
            "\"tensor_file\"");
    }
    const uint64_t count = uint64_t{halves} * differences * turns, size = 3 * count * sizeof(double);
    if (reader.rest().size() != size) {
        reader.fail(fmt::format("a table of {} x {} x {} cells has {} bytes, but {} follow", halves,
                                differences, turns, size, reader.rest().size()));
    }

    MeasuredBrdf measured{.layout = BrdfLayout::merl};
    measured.colors = {{1, halves, differences, turns}, std::vector(count, Vec4f(0))};
    for (int channel = 0; channel < 3; ++channel) {
        for (Vec4f& cell : measured.colors.values) {
            double value = 0;
            std::memcpy(&value, reader.rest().data(), sizeof value);
            value *= merl_scales[channel];
            if (!(std::abs(value) <= brdf_limits::value))
                reader.fail(fmt::format("a BRDF cannot be {:g}", value));
            cell[channel] = float(value);
            reader.take(sizeof value);
        }
    }
    return measured;
}

std::vector<std::byte> write_merl(const MeasuredBrdf& measured) {
    const auto& [shape, cells] = measured.colors;
    const std::array counts{shape[1], shape[2], shape[3]};
    std::vector<std::byte> bytes(sizeof counts + 3 * sizeof(double) * cells.size());
    std::byte* out = bytes.data();
    writing::put(out, counts);
    for (int channel = 0; channel < 3; ++channel) {
        for (const Vec4f& cell : cells) writing::put(out, cell[channel] / merl_scales[channel]);
    }
    return bytes;
}

}  // namespace halation::brdf_files
