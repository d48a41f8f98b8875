#include "scene/media.h"

#include <halation/field.h>

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <stdexcept>

namespace halation {
namespace {

bool is_amount(float value) { return value >= 0 && value <= FLT_MAX; }

bool is_amount(const Vec3f& v) { return is_amount(v.r) && is_amount(v.g) && is_amount(v.b); }

}  // namespace

bool has_media(const Scene& scene) {
    return std::ranges::any_of(
        scene.meshes, [&](const Mesh& mesh) { return scene.materials[mesh.material].medium != nullptr; });
}

std::optional<double> radius_of_ball(const Mesh& mesh) {
    if (!mesh.field || mesh.field->transform != Mat4d(1)) return std::nullopt;
    const auto* sphere = std::get_if<shape::Sphere>(&mesh.field->shape);
    return sphere ? std::optional(sphere->radius) : std::nullopt;
}

std::optional<std::string> fault_of_grid_shape(const std::array<int64_t, 3>& size, int64_t channels) {
    if (channels != 1 && channels != 3) return fmt::format("has {} channels, but must have 1 or 3", channels);
    const auto [x, y, z] = size;
    if (std::min({x, y, z}) >= 1 && std::max({x, y, z}) <= limits::grid_side &&
        uint64_t(x * y * z * channels) <= limits::grid_values)
        return std::nullopt;
    return fmt::format("has {} x {} x {} cells, but each side must be from 1 to {}, with at most {} values",
                       x, y, z, limits::grid_side, limits::grid_values);
}

std::optional<std::string> fault_of(const VoxelGrid& grid) {
    const auto [x, y, z] = grid.size;
    if (const auto fault = fault_of_grid_shape({x, y, z}, grid.channels)) return " " + *fault;
    if (const size_t count = size_t(x) * y * z * grid.channels; grid.values.size() != count)
        return fmt::format(" has {} values, but its size needs {}", grid.values.size(), count);
    const auto bad = std::ranges::find_if(grid.values, [](float value) { return !is_amount(value); });
    if (bad == grid.values.end()) return std::nullopt;
    const auto cell = (bad - grid.values.begin()) / grid.channels;
    return fmt::format("[{}, {}, {}] is {}, but must be finite and not negative", cell / x / y, cell / x % y,
                       cell % x, *bad);
}

std::optional<std::string> fault_of(const Medium& medium) {
    if (!is_amount(medium.density)) return "density must be finite and not negative";
    if (!is_amount(medium.emission)) return "emission must be finite and not negative";
    if (!is_amount(medium.color) || any(greaterThan(medium.color, Vec3f(1))))
        return "color must be from 0 to 1";
    if (!(std::abs(medium.anisotropy) <= limits::medium_anisotropy))
        return fmt::format("anisotropy must be from -{0} to {0}", limits::medium_anisotropy);
    if (const auto fault = medium.grid ? fault_of(*medium.grid) : std::nullopt) return "grid" + *fault;
    if (medium.grid && medium.grid->channels != 1)
        return "grid must have one channel; only emission_grid can be in colour";
    if (const auto fault = medium.emission_grid ? fault_of(*medium.emission_grid) : std::nullopt)
        return "emission_grid" + *fault;
    return std::nullopt;
}

void check(const Medium& medium) {
    if (const auto fault = fault_of(medium)) throw std::invalid_argument(*fault);
}

}  // namespace halation
