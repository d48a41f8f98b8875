#include <halation/kinematics.h>

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "animate/chain.h"
#include "jobs/idle_options.h"
#include "jobs/simulated.h"
#include "scene/bodies.h"
#include "scene/validate.h"

namespace halation {

std::optional<Moment> moment_in(const Scene& scene, const std::optional<std::string>& animation,
                                std::optional<double> seconds, std::vector<std::string>* warnings) {
    if (!animation && !seconds) return std::nullopt;
    if (!animation && runs_by_itself(scene)) return Moment{0, *seconds};
    if (!animation && scene.animations.empty()) {
        if (*seconds != 0 && warnings != nullptr)
            warnings->push_back("time does nothing " + std::string(where_nothing_moves));
        return std::nullopt;
    }
    return Moment{find_animation(scene.animations, animation.value_or("")), seconds.value_or(0)};
}

Scene posed(Scene scene, const Moment& moment, const OnProgress& on_progress) {
    validate(scene);
    SceneState state = simulated_state(scene, moment, on_progress);
    return posed_in(std::move(scene), std::move(state));
}

std::vector<Mat4d> world_transforms(const Scene& scene, const std::optional<Moment>& moment) {
    validate(scene);
    return nodes_to_world(scene, simulated_state(scene, moment).nodes);
}

std::vector<Hinge> ball_joints(const Scene& scene, uint32_t root, uint32_t tip) {
    std::vector<Hinge> hinges;
    for (uint32_t node = tip; node != root;) {
        if (node >= scene.nodes.size() || scene.nodes[node].parent.value_or(node) >= node)
            throw std::invalid_argument(fmt::format("node {} is not below node {}", tip, root));
        node = *scene.nodes[node].parent;
        for (const Vec3d& axis : {Vec3d(0, 0, 1), Vec3d(0, 1, 0), Vec3d(1, 0, 0)})
            hinges.push_back({node, axis});
    }
    std::ranges::reverse(hinges);
    return hinges;
}

IkSolution solve_ik(const Scene& scene, const IkChain& chain, const Vec3d& target) {
    validate(scene);
    if (const auto fault = fault_of(chain, scene)) throw std::invalid_argument("chain." + *fault);
    if (!is_finite(target)) throw std::invalid_argument("target is not finite");
    std::vector<NodeState> nodes = state_at(scene, std::nullopt).nodes;
    IkSolution solution{.angles = turn_towards(scene, chain, target, nodes)};
    for (const Hinge& hinge : chain.hinges) solution.transforms.push_back(nodes[hinge.node].transform);
    solution.tip = map_between(scene, nodes, chain.tip, std::nullopt) * Vec4d(chain.tip_offset, 1);
    return solution;
}

}  // namespace halation
