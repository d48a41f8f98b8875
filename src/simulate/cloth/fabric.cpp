#include "simulate/cloth/fabric.h"

#include <fmt/format.h>

#include <numeric>

namespace halation::simulate::cloth {
namespace {

void check_range(const Matter& body, std::string_view key, std::optional<double> value, double low,
                 double high) {
    if (value && !(*value >= low && *value <= high))
        body.refuse(fmt::format("{} must be from {:g} to {:g}, not {:g}", key, low, high, *value));
}

Fabric make_checked(const Matter& body, const auto& settings, const World& world, const auto& make) {
    check_range(body, "stretch", settings.stretch, 0, 1e6);
    check_range(body, "bending", settings.bending, 0, 1e4);
    check_range(body, "thickness", settings.thickness, 1e-6, 1e4);
    check_range(body, "air", settings.air, 0, 100);
    check_range(body, "gusts", settings.gusts, 0, 10);
    check_range(body, "substeps", settings.substeps, 1, 4096);
    if (body.body->bounce != 0) body.refuse("cloth and ropes do not bounce; leave out bounce");
    Fabric fabric = make(body, settings, world);
    fabric.mass = std::accumulate(fabric.masses.begin(), fabric.masses.end(), 0.0);
    fabric.air = settings.air, fabric.gusts = settings.gusts;
    fabric.self_collision = settings.self_collision, fabric.substeps = settings.substeps;
    return fabric;
}

}  // namespace

Fabric fabric_of(const Matter& body, const World& world) {
    if (const auto* rope = std::get_if<body::Rope>(&body.body->kind)) {
        check_range(body, "resolution", rope->resolution, 2, 1e6);
        return make_checked(body, *rope, world, lay_rope);
    }
    const auto& sheet = std::get<body::Cloth>(body.body->kind);
    check_range(body, "resolution", sheet.resolution, 2, 2048);
    check_range(body, "shear", sheet.shear, 0, 1e6);
    return make_checked(body, sheet, world, weave_cloth);
}

}  // namespace halation::simulate::cloth
