#pragma once

#include <halation/scene.h>

namespace halation {

// Where a mesh's vertices have gone. It has `normals` if the mesh has.
struct Vertices {
    std::vector<Vec3f> positions, normals;
};

// What a simulation draws in place of a node's meshes.
struct Standin {
    struct Part {
        std::shared_ptr<const Mesh> rest;          // The stage is made again whenever this is another.
        std::shared_ptr<const Vertices> vertices;  // Null if they are as at rest.
    };
    std::vector<Part> meshes;
    std::vector<Mat4d> copies{Mat4d(1)};  // They are drawn at each.
    Vec3d origin{0};                      // Of the copies' space, whose axes are the world's.
};

// What can change about a node from one moment to the next. The members are as in Node.
struct NodeState {
    Mat4d transform;
    std::vector<float> morph_weights;
    bool visible;
    bool is_morphing = false;  // The animation drives its weights.
    std::shared_ptr<const Standin> standin;
};

// All that an animation can change.
struct SceneState {
    std::vector<NodeState> nodes;
    std::vector<SceneCamera> cameras;
    std::vector<Light> lights;
    std::vector<Material> materials;  // Empty if the animation leaves them alone.
    double seconds = 0;
};

// Depends on nothing else. Without a moment, the scene is at rest. The scene must be valid; a moment that it
// lacks throws std::invalid_argument.
[[nodiscard]] SceneState state_at(const Scene& scene, const std::optional<Moment>& moment);

// Forward kinematics. Throws Error if a node is beyond the range of a double.
[[nodiscard]] std::vector<Mat4d> nodes_to_world(const Scene& scene, std::span<const NodeState> nodes);

void check_moment(const Scene& scene, const Moment& moment);

}  // namespace halation
