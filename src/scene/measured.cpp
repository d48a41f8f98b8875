#include <halation/measured.h>

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "scene/material_list.h"
#include "scene/own_lobes.h"

namespace halation {
namespace {

using BrdfFault = std::optional<std::string>;
using BrdfShape = std::array<uint32_t, 4>;

constexpr float half_turn = std::numbers::pi_v<float>, angle_slack = 0.01f;

bool is_sound(float value) { return value >= 0 && value <= brdf_limits::value; }

// A colour outside the gamut has negative parts.
bool is_sound(const Vec4f& color) {
    return is_sound(std::abs(color.r)) && is_sound(std::abs(color.g)) && is_sound(std::abs(color.b));
}

// A 0 in `wanted` stands for any count from `fewest` on.
template <class T>
BrdfFault grid_fault(std::string_view name, const BrdfGrid<T>& grid, const BrdfShape& wanted,
                     uint32_t fewest = 2) {
    uint64_t count = 1;
    for (size_t axis = 0; axis < wanted.size(); ++axis) {
        const uint32_t side = grid.shape[axis];
        if (wanted[axis] == 0 ? side < fewest || side > brdf_limits::side : side != wanted[axis]) {
            return fmt::format("{} is {}, but axis {} must be {}", name, fmt::join(grid.shape, " x "), axis,
                               wanted[axis] == 0 ? fmt::format("from {} to {}", fewest, brdf_limits::side)
                                                 : std::to_string(wanted[axis]));
        }
        count *= side;
    }
    if (count > brdf_limits::values)
        return fmt::format("{} has {} values, but the limit is {}", name, count, brdf_limits::values);
    if (grid.values.size() != count)
        return fmt::format("{} has {} values, but its shape needs {}", name, grid.values.size(), count);
    const auto bad = std::ranges::find_if(grid.values, [](const T& value) { return !is_sound(value); });
    if (bad == grid.values.end()) return std::nullopt;
    return fmt::format("{}[{}] is not a number from {} to {:g}", name, bad - grid.values.begin(),
                       std::same_as<T, float> ? 0 : -brdf_limits::value, brdf_limits::value);
}

BrdfFault angles_fault(std::string_view name, const std::vector<float>& angles, float low, float high) {
    if (angles.empty() || angles.size() > brdf_limits::views)
        return fmt::format("{} has {} angles, but needs 1 to {}", name, angles.size(), brdf_limits::views);
    for (size_t i = 0; i < angles.size(); ++i) {
        if (!(angles[i] > low - angle_slack && angles[i] < high + angle_slack))
            return fmt::format("{}[{}] is {}, not from {:g} to {:g} radians", name, i, angles[i], low, high);
        if (i > 0 && angles[i] - angles[i - 1] < 1e-6f)
            return fmt::format("{} must rise, but {} follows {}", name, angles[i], angles[i - 1]);
    }
    return std::nullopt;
}

}  // namespace

int symmetry_of(const MeasuredBrdf& measured) {
    if (!measured.is_anisotropic()) return 1;
    return int(std::lround(2 * half_turn / (measured.phi_i.back() - measured.phi_i.front())));
}

std::vector<std::string_view> remove_layers(Material& material) {
    std::vector<std::string_view> removed;
    const auto drop = [&](std::string_view name, auto& member) {
        if (std::exchange(member, {})) removed.push_back(name);
    };
    drop("conductor", material.conductor), drop("fibre", material.fibre), drop("medium", material.medium);
    drop("glossiness_texture", material.glossiness_texture);
    for (const MaterialTexture& texture : material_textures) {
        if (texture.factor && texture.factor->is_lobe) drop(texture.name, material.*texture.member);
    }
    const auto is_layer = [](const Pattern& pattern) {
        return pattern.target == PatternTarget::roughness || pattern.target == PatternTarget::metallic;
    };
    if (std::erase_if(material.patterns, is_layer) > 0) removed.emplace_back("patterns");
    const Material plain;
    for (const MaterialValue& value : material_values) {
        if (!value.is_lobe || value.is_default(material)) continue;
        std::visit([&](auto member) { material.*member = plain.*member; }, value.member);
        removed.push_back(value.name);
    }
    return removed;
}

std::string why_not_measured(std::string_view layer) {
    return fmt::format("a measured material has no {}: its file says how it reflects",
                       layer == "patterns" ? "patterns of roughness or metal" : layer);
}

std::optional<std::string> fault_of(const MeasuredBrdf& measured) {
    if (measured.layout == BrdfLayout::merl) {
        if (!measured.phi_i.empty() || !measured.theta_i.empty())
            return "phi_i and theta_i have no place in MERL's layout";
        return grid_fault("colors", measured.colors, {1, 0, 0, 0}, 1);
    }
    const BrdfShape plane{1, 1, 0, 0},
        by_view{uint32_t(measured.phi_i.size()), uint32_t(measured.theta_i.size()), 0, 0};
    for (const BrdfFault& fault :
         {angles_fault("phi_i", measured.phi_i, -half_turn, half_turn),
          angles_fault("theta_i", measured.theta_i, 0, half_turn / 2), grid_fault("ndf", measured.ndf, plane),
          grid_fault("sigma", measured.sigma, plane), grid_fault("vndf", measured.vndf, by_view),
          grid_fault("colors", measured.colors, by_view),
          grid_fault("luminance", measured.luminance, measured.colors.shape)}) {
        if (fault) return fault;
    }
    const int symmetry = symmetry_of(measured);
    if (symmetry == 1 || ((symmetry == 2 || symmetry == 4) && measured.phi_i[0] < angle_slack - half_turn))
        return std::nullopt;
    return fmt::format("phi_i runs from {} to {}, but must cover a whole, half or quarter turn from -pi",
                       measured.phi_i.front(), measured.phi_i.back());
}

Material material_of(MeasuredBrdf measured) {
    Material material{.name = measured.file.stem().string(), .color = Vec3f(1)};
    material.measured = std::make_shared<const MeasuredBrdf>(std::move(measured));
    return material;
}

}  // namespace halation
