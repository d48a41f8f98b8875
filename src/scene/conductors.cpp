#include <halation/conductor.h>

#include <fmt/ranges.h>

#include <algorithm>
#include <stdexcept>

#include <halation/spelling.h>
#include "scene/own_lobes.h"

namespace halation {
namespace {

struct NamedConductor {
    std::string_view name, symbol;
    Conductor index;
};

// From published spectra of eta and k, which docs/materials.md credits. Each channel's pair reflects head-on
// what the spectrum does, in linear sRGB under D65, and is the least-squares fit at other angles, where it is
// within 0.005. Gold's red is outside that gamut, and is held to 0.995.
constexpr NamedConductor named_conductors[]{
    {"aluminium", "Al", {{1.4996f, 0.9836f, 0.6045f}, {7.6475f, 6.5440f, 5.3442f}}},
    {"brass", "CuZn", {{0.4595f, 0.5234f, 1.1257f}, {4.2684f, 2.6682f, 1.8119f}}},
    {"chromium", "Cr", {{3.2468f, 3.1131f, 2.2852f}, {3.2865f, 3.3361f, 3.1166f}}},
    {"cobalt", "Co", {{2.2558f, 2.0349f, 1.7127f}, {4.2268f, 3.7943f, 3.2376f}}},
    {"copper", "Cu", {{0.2243f, 1.0444f, 1.2953f}, {3.4125f, 2.6252f, 2.3618f}}},
    {"gold", "Au", {{0.0426f, 0.4986f, 1.4714f}, {5.7414f, 2.2573f, 1.7762f}}},
    {"iron", "Fe", {{2.9220f, 2.9183f, 2.5451f}, {3.0772f, 2.9372f, 2.7498f}}},
    {"nickel", "Ni", {{2.0348f, 1.9044f, 1.7287f}, {4.2025f, 3.5711f, 2.8959f}}},
    {"palladium", "Pd", {{1.7955f, 1.6224f, 1.3963f}, {4.3646f, 3.8125f, 3.2132f}}},
    {"platinum", "Pt", {{2.3585f, 2.0682f, 1.8269f}, {4.2548f, 3.6793f, 3.0918f}}},
    {"silver", "Ag", {{0.0565f, 0.0550f, 0.0433f}, {4.4857f, 3.5484f, 2.5918f}}},
    {"titanium", "Ti", {{2.7467f, 2.5081f, 2.2398f}, {3.8432f, 3.3975f, 3.0147f}}},
    {"tungsten", "W", {{3.6683f, 3.4898f, 3.2968f}, {2.8135f, 2.7524f, 2.5951f}}},
};

}  // namespace

std::vector<std::string_view> conductor_names() {
    std::vector<std::string_view> names(std::size(named_conductors));
    std::ranges::transform(named_conductors, names.begin(), &NamedConductor::name);
    return names;
}

Conductor conductor_named(std::string_view name) {
    if (name == "aluminum") name = "aluminium";
    for (const NamedConductor& metal : named_conductors) {
        if (name == metal.name || name == metal.symbol) return metal.index;
    }
    const std::vector<std::string_view> names = conductor_names();
    const std::string nearest = suggestion(name, names);
    throw std::invalid_argument(
        fmt::format("there is no conductor {:?}{}", name.substr(0, 60),
                    nearest.empty() ? fmt::format("; there are {}", fmt::join(names, ", ")) : nearest));
}

Material material_of(const Conductor& conductor, float roughness) {
    return {.color = Vec3f(1), .metallic = 1, .roughness = roughness, .conductor = conductor};
}

std::optional<std::string> fault_of(const Conductor& conductor) {
    for (int i = 0; i < 3; ++i) {
        if (!(conductor.eta[i] >= 0 && conductor.eta[i] <= largest_index && conductor.k[i] >= 0 &&
              conductor.k[i] <= largest_index))
            return fmt::format("eta and k must be from 0 to {}, not {} and {}", largest_index,
                               conductor.eta[i], conductor.k[i]);
    }
    return std::nullopt;
}

}  // namespace halation
