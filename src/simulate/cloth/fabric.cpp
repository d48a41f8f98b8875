#include "simulate/cloth/fabric.h"

#include <numeric>

namespace halation::simulate::cloth {
namespace {

Fabric make_checked(const Matter& body, const auto& settings, const World& world, const auto& make) {
    body.check_range("stretch", settings.stretch, 0, 1e6);
    body.check_range("bending", settings.bending, 0, 1e4);
    body.check_range("thickness", settings.thickness, 1e-6, 1e4);
    body.check_range("air", settings.air, 0, 100);
    body.check_range("gusts", settings.gusts, 0, 10);
    body.check_range("substeps", settings.substeps, 1, 4096);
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
        body.check_range("resolution", rope->resolution, 2, 1e6);
        return make_checked(body, *rope, world, lay_rope);
    }
    const auto& sheet = std::get<body::Cloth>(body.body->kind);
    body.check_range("resolution", sheet.resolution, 2, 2048);
    body.check_range("shear", sheet.shear, 0, 1e6);
    return make_checked(body, sheet, world, weave_cloth);
}

}  // namespace halation::simulate::cloth
