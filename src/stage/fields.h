#pragma once

#include <optional>

#include "geometry/field/compile.h"
#include "stage/materials.h"

namespace halation {

// The exact surfaces that rays meet in place of some meshes' triangles. The instances of those meshes have a
// material that is `on_field`.
struct StageFields {
    struct OfMesh {
        int32_t field;
        uint32_t part;
        int32_t material;
    };

    std::vector<CompiledField> compiled;
    std::vector<FieldData> data;                 // Of each of those.
    std::vector<std::optional<OfMesh>> of_mesh;  // For each plan. This and the next are empty without fields.
    std::vector<FieldPlacement> placements;      // For each instance.

    // Notes the stage's next instance, and gives it its material if rays are to meet its field.
    void place(size_t index, StageInstance& instance, const Mat4d& to_stage);
};

// It adds the materials that it needs.
[[nodiscard]] StageFields stage_fields(const Scene& scene, std::span<const VertexPlan> plans,
                                       StageMaterials& materials);

}  // namespace halation
