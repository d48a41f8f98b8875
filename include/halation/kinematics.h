#pragma once

// Posing a scene. Each function throws std::invalid_argument for a scene, moment or chain that makes no
// sense.
#include <halation/render.h>

namespace halation {

/// The moment that a user means by naming an animation, a time or both; the first animation and 0 fill in.
/// With neither there is none. Nor is there for a time alone where nothing moves, which adds to `warnings`.
[[nodiscard]] std::optional<Moment> moment_in(const Scene& scene, const std::optional<std::string>& animation,
                                              std::optional<double> seconds,
                                              std::vector<std::string>* warnings = nullptr);

/// A scene whose rest pose is `scene` as it is at `moment`. It has no animations and no bodies, and objects
/// keep their ids. Throws Error if its bodies cannot be simulated until then, or if `on_progress` stops that.
[[nodiscard]] Scene posed(Scene scene, const Moment& moment, const OnProgress& on_progress = {});

/// Forward kinematics: for each node, from its space to the world's. Without a moment, at rest.
[[nodiscard]] std::vector<Mat4d> world_transforms(const Scene& scene,
                                                  const std::optional<Moment>& moment = {});

/// Free hinges about X, Y and Z on each node from `root` down to the parent of `tip`.
[[nodiscard]] std::vector<Hinge> ball_joints(const Scene& scene, uint32_t root, uint32_t tip);

struct IkSolution {
    std::vector<double> angles;     ///< For each hinge.
    std::vector<Mat4d> transforms;  ///< For each hinge, the new Node::transform of its node.
    Vec3d tip{0};                   ///< Where it ends up, in the world.
};

/// Inverse kinematics from the rest pose, towards a point in the world rather than the chain's own target. A
/// point out of reach gives the nearest pose. Nearby points give nearby poses, except behind the chain's root
/// and where limits leave no such pose.
[[nodiscard]] IkSolution solve_ik(const Scene& scene, const IkChain& chain, const Vec3d& target);

}  // namespace halation
