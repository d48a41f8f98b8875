#pragma once

#include <halation/scene.h>

#include <map>
#include <span>

#include "stage/maps.h"

namespace halation {

class Decorator;
class PreparedBrdf;

struct StageMaterials {
    std::vector<StageMaterial> materials;
    std::vector<int32_t> of_mesh;          // For each plan, an index into `materials`.
    std::vector<StageImage> images;        // They own the texels that the materials point to.
    std::shared_ptr<Decorator> decorator;  // Likewise their decor.
    // Likewise their tables, by what each was made from.
    std::map<std::tuple<float, bool, std::optional<float>>, std::vector<Vec4f>> glass_tables;
    std::map<const MeasuredBrdf*, std::shared_ptr<const PreparedBrdf>> measured_tables;
};

// Rays go through glass; the rasterizer shows on it a picture of what is behind.
enum class Glass : uint8_t { traced, painted };

// An image that cannot be decoded is a warning. The `earlier` images and tables are used again.
[[nodiscard]] StageMaterials stage_materials(const Scene& scene, std::span<const VertexPlan> plans,
                                             Glass glass, bool unlit, StageMaterials earlier,
                                             std::vector<std::string>& warnings);

}  // namespace halation
