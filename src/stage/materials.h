#pragma once

#include <halation/scene.h>

#include <map>
#include <span>

#include "stage/maps.h"

namespace halation {

class Decorator;

struct StageMaterials {
    std::vector<StageMaterial> materials;
    std::vector<int32_t> of_mesh;  // For each plan, an index into `materials`.
    std::map<std::tuple<float, bool, std::optional<float>>, std::vector<Vec4f>>
        glass_tables;                                 // By their arguments.
    std::vector<StageImage> images;                   // They own the texels that the materials point to.
    std::shared_ptr<Decorator> decorator;             // Likewise their decor.
    std::vector<std::shared_ptr<const void>> tables;  // Likewise what is measured, fibres and media.
};

// Rays go through glass; the rasterizer shows on it a picture of what is behind.
enum class Glass : uint8_t { traced, painted };

// An image that cannot be decoded is a warning. The `earlier` images and tables are used again.
[[nodiscard]] StageMaterials stage_materials(const Scene& scene, std::span<const VertexPlan> plans,
                                             Glass glass, bool unlit, StageMaterials earlier,
                                             std::vector<std::string>& warnings);

}  // namespace halation
