#pragma once

#include <halation/scene.h>

#include "animate/pose.h"
#include "stage/data.h"
#include "stage/environment.h"
#include "stage/fields.h"
#include "stage/materials.h"
#include "stage/parts.h"

namespace halation {

class Media;
class Strands;

// A posed scene as flat arrays, ready for kernels.
struct Stage {
    Vec3d origin{0};  // The point of the world that is (0, 0, 0) here.
    Box3d bounds;     // In the world. It holds everything, though not tightly.
    StageMeshes meshes;
    StageMaterials materials;
    StageFields fields;
    std::shared_ptr<Strands> strands;  // These two are null if the scene has none.
    std::shared_ptr<Media> media;
    std::vector<StageInstance> instances;
    std::vector<StageLight> lights;
    Environment environment;
    Shading shading = Shading::pbr;
    TextureFilter texture_filter = TextureFilter::trilinear;
    double time = 0;  // In seconds, for patterns that drift.

    Parts parts;                    // They refer to the scene and the pose.
    std::vector<uint32_t> sources;  // For each instance, an index into the pose's.
    std::vector<bool> unframed;     // For each fixed instance: it is a backdrop, and something else is not.
    size_t fixed_instances = 0;     // Any after these draw strokes for one view, each with a mesh of its own.

    [[nodiscard]] StageData data() const;

    [[nodiscard]] const StageMesh& mesh_of(size_t instance) const {
        return meshes.meshes[instances[instance].mesh];
    }
    [[nodiscard]] const StageMaterial& material_of(size_t instance) const {
        return materials.materials[instances[instance].material];
    }
    // Around its mesh, on the stage.
    [[nodiscard]] Box3d box_of(size_t instance) const;
};

// Only the meshes and images that the pose shows are touched. What has to be left out is added to `warnings`.
// `decoded` may hold what an earlier stage had of the same images.
[[nodiscard]] Stage prepare(const Scene& scene, const Pose& pose, Environment environment, Glass glass,
                            std::vector<std::string>& warnings, Drawing drawing = {},
                            std::vector<StageImage> decoded = {});

// Whether the stage has all the meshes that another pose of its scene shows.
[[nodiscard]] bool can_update(const Stage& stage, const Pose& pose);

// Moves the stage to such a pose, and stores again the `reshaped` ones of the scene's meshes and the deformed
// ones that have changed. With `keep_origin`, what has not moved keeps its very coordinates, unless the scene
// has drifted far.
void update(Stage& stage, const Pose& pose, std::span<const uint32_t> reshaped, bool keep_origin);

// Before update(), if the pose's materials have new values at the same addresses. False if they need other
// vertices, and so a new stage. The fields are compiled again.
[[nodiscard]] bool update_materials(Stage& stage, const Scene& scene, Glass glass,
                                    std::vector<std::string>& warnings);

// For a renderer that has met more than limits::layers.
[[noreturn]] void refuse_layers();

// Adds an instance that draws the points or lines of the `original` one. Its mesh is already in the stage's
// space.
void add_strokes(Stage& stage, size_t original, uint32_t mesh, int32_t material);

// Leaves the fixed instances alone.
void erase_strokes(Stage& stage);

// How far the stage's vertices, but for backdrops and a cloud's strays, reach along each of four directions:
// the largest dot product with each.
[[nodiscard]] Vec4d reach(const Stage& stage, const std::array<Vec3d, 4>& directions);

[[nodiscard]] StageInstance make_instance(const Mat4d& to_stage, uint32_t mesh, int32_t material,
                                          const StageMeshes& meshes);

// From an instance's stored positions to the stage.
[[nodiscard]] Mat4d to_stage(const StageInstance& instance);

}  // namespace halation
