#include "jobs/white_balance.h"

#include <halation/color.h>

#include <fmt/format.h>

#include <stdexcept>

namespace halation {
namespace {

Vec3d white_of(Kelvin temperature) try {
    return color_of(temperature);
} catch (const std::invalid_argument& error) {
    throw std::invalid_argument(fmt::format("white-balance in {}", error.what()));
}

Vec3d white_of(const Vec3d& linear) { return linear; }

Vec3d white_of(Rgba8 color) {
    return convert_color(Vec3d(color.r, color.g, color.b) / 255., ColorSpace::srgb, ColorSpace::linear);
}

}  // namespace

Balance balance_for(const RenderOptions& options) {
    if (!options.white_balance) return {};
    const Vec3d white = std::visit([](const auto& given) { return white_of(given); }, *options.white_balance);
    const Mat3d rows = transpose(white_balance_matrix(white));
    return {true, {rows[0], rows[1], rows[2]}};
}

}  // namespace halation
