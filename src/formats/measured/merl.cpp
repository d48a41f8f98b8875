// Three 32-bit counts, of theta_h, theta_d and phi_d. Then doubles: all the reds, the greens and the blues.
#include <algorithm>

#include "formats/measured/bytes.h"
#include "formats/measured/layouts.h"
#include "scene/own_lobes.h"

namespace halation::brdf_files {
namespace {

constexpr std::array merl_scales{1 / 1500.0, 1.15 / 1500, 1.66 / 1500};

}  // namespace

MeasuredBrdf read_merl(std::span<const std::byte> bytes, const std::filesystem::path& name) {
    ByteReader reader(bytes, name);
    const auto [halves, differences, turns] = reader.number<std::array<uint32_t, 3>>("MERL's header");
    if (std::min({halves, differences, turns}) < 1 ||
        std::max({halves, differences, turns}) > brdf_limits::side) {
        throw FileError(name, "byte 0",
                        "it is not a measured BRDF: MERL's begin with the counts 90, 90 and 180, and RGL's "
                        "with \"tensor_file\"");
    }
    const uint64_t count = uint64_t{halves} * differences * turns;
    const auto numbers = reader.take(
        3 * count * sizeof(double), fmt::format("a table of {} x {} x {} cells", halves, differences, turns));
    if (reader.left() > 0) reader.fail(fmt::format("{} more bytes follow the table", reader.left()));

    MeasuredBrdf measured{.layout = BrdfLayout::merl};
    measured.colors = {{1, halves, differences, turns}, std::vector(count, Vec4f(0))};
    for (size_t cell = 0; cell < count; ++cell) {
        for (int channel = 0; channel < 3; ++channel) {
            const size_t index = channel * count + cell;
            const double value = ByteReader::number_at<double>(numbers, index) * merl_scales[channel];
            if (!(std::abs(value) <= brdf_limits::value)) {
                reader.go_to(numbers.data() - bytes.data() + index * sizeof(double));
                reader.fail(fmt::format("cell {} has a BRDF of {:g}", cell, value));
            }
            measured.colors.values[cell][channel] = float(value);
        }
    }
    return measured;
}

std::vector<std::byte> write_merl(const MeasuredBrdf& measured) {
    const auto& [shape, cells] = measured.colors;
    std::vector<std::byte> bytes;
    bytes.reserve(sizeof shape + 3 * sizeof(double) * cells.size());
    append_number(bytes, std::array{shape[1], shape[2], shape[3]});
    for (int channel = 0; channel < 3; ++channel) {
        for (const Vec4f& cell : cells) append_number(bytes, cell[channel] / merl_scales[channel]);
    }
    return bytes;
}

}  // namespace halation::brdf_files
