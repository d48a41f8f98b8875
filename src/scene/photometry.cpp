#include <halation/color.h>
#include <halation/photometry.h>

#include <fmt/format.h>

#include <cmath>
#include <stdexcept>

namespace halation {
namespace {

constexpr Kelvin white_hot{6504};  // The black body nearest to D65.

LightUnit own_unit_of(LightKind kind) {
    if (kind == LightKind::sun) return LightUnit::lux;
    return kind == LightKind::area ? LightUnit::nits : LightUnit::candela;
}

// What an intensity of 1 sends out in all.
double lumens_of_one(const Light& light) {
    using std::numbers::pi;
    if (light.kind == LightKind::area) return pi * light.size.x * light.size.y;
    if (light.kind == LightKind::point) return 4 * pi;
    // A spot fades as the square of a ramp in the cosine, whose mean is a third.
    const auto cone = [](double angle) { return 4 * pi * std::pow(std::sin(angle / 2), 2); };
    return (2 * cone(light.inner_angle) + cone(light.outer_angle)) / 3;
}

}  // namespace

double intensity_for(const Light& light, double amount, LightUnit unit, std::optional<double> efficacy) {
    const LightUnit own = own_unit_of(light.kind);
    if (unit == own) return amount;
    const bool has_total = light.kind != LightKind::sun;
    if (!has_total || (unit != LightUnit::lumens && unit != LightUnit::watts)) {
        throw std::invalid_argument(
            fmt::format("this light is measured in {}{}, not {}", light_unit_names[size_t(own)],
                        has_total ? ", lumens or watts" : "", light_unit_names[size_t(unit)]));
    }
    if (unit == LightUnit::watts) amount *= efficacy ? *efficacy : efficacy_of(white_hot);
    return amount / lumens_of_one(light);
}

}  // namespace halation
