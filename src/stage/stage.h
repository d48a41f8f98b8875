#pragma once

#include <halation/scene.h>

#include "animate/pose.h"
#include "stage/data.h"
#include "stage/environment.h"
#include "stage/materials.h"
#include "stage/parts.h"

namespace halation {

// A posed scene as flat arrays, ready for kernels. It does not refer back to the scene.
struct Stage {
    Vec3d origin{0};  // The point of the world that is (0, 0, 0) here.
    Box3d bounds;     // In the world. It holds everything, though not tightly.
    StageMeshes meshes;
    StageMaterials materials;
    std::vector<StageInstance> instances;
    std::vector<StageLight> lights;
    Environment environment;

    std::map<uint32_t, Strokes> strokes;  // By mesh.
    size_t fixed_instances = 0;  // Any after these were made from `strokes` for one view, each with a mesh.

    [[nodiscard]] StageData data() const;
};

// Only the meshes and images that the pose shows are touched. What has to be left out is added to `warnings`.
[[nodiscard]] Stage prepare(const Scene& scene, const Pose& pose, Environment environment, Glass glass,
                            std::vector<std::string>& warnings, Drawing drawing = {});

// How far the stage's vertices reach along each of four directions: the largest dot product with each.
[[nodiscard]] Vec4d reach(const Stage& stage, const std::array<Vec3d, 4>& directions);

[[nodiscard]] StageInstance make_instance(const Mat4d& to_stage, uint32_t mesh, int32_t material,
                                          const StageMeshes& meshes);

// From an instance's stored positions to the stage.
[[nodiscard]] Mat4d to_stage(const StageInstance& instance);

}  // namespace halation
