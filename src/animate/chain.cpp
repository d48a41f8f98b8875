// From a chain of a scene's nodes to an arm for the solver, and back.
#include "animate/chain.h"

#include <halation/transform.h>

#include "animate/arm.h"

namespace halation {
namespace {

// A node turns in its parent's space, so that an uneven scale of its own does not become a shear.
Vec3d axis_in_parent(const Mat4d& transform, const Vec3d& axis) {
    const Vec3d turned = Mat3d(transform) * axis;
    return normalize(length(turned) > 0 ? turned : axis) * (determinant(transform) < 0 ? -1.0 : 1.0);
}

Arm arm_of(const Scene& scene, const IkChain& chain, std::span<const NodeState> nodes) {
    Arm arm;
    std::optional<uint32_t> previous;
    Mat4d previous_axes(1);
    for (const Hinge& hinge : chain.hinges) {
        const Mat4d& transform = nodes[hinge.node].transform;
        Link& link = arm.links.emplace_back(
            Link{Mat4d(1), axis_in_parent(transform, hinge.axis), hinge.min, hinge.max});
        if (hinge.node == previous) continue;
        link.to_previous = previous_axes *
                           map_between(scene, nodes, scene.nodes[hinge.node].parent, previous) *
                           translation(transform[3]);
        previous = hinge.node, previous_axes = Mat4d(Mat3d(transform));
    }
    arm.tip = previous_axes * map_between(scene, nodes, chain.tip, previous) * Vec4d(chain.tip_offset, 1);
    return arm;
}

}  // namespace

Mat4d map_between(const Scene& scene, std::span<const NodeState> nodes, std::optional<uint32_t> from,
                  std::optional<uint32_t> ancestor) {
    Mat4d map(1);
    for (; from && from != ancestor; from = scene.nodes[*from].parent) map = nodes[*from].transform * map;
    return map;
}

std::vector<double> turn_towards(const Scene& scene, const IkChain& chain, const Vec3d& target,
                                 std::span<NodeState> nodes) {
    const Arm arm = arm_of(scene, chain, nodes);
    std::vector<double> angles = solve(arm, target, chain.method);
    for (size_t i = angles.size(); i-- > 0;) {
        Mat4d& transform = nodes[chain.hinges[i].node].transform;
        const Vec4d position = transform[3];
        transform = rotation(arm.links[i].axis, angles[i]) * transform;
        transform[3] = position;
    }
    return angles;
}

}  // namespace halation
