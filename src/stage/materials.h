#pragma once

#include <halation/scene.h>

#include <map>
#include <span>

#include "image/mipmap.h"
#include "stage/data.h"
#include "stage/meshes.h"

namespace halation {

// What the materials need of one of the scene's images.
struct StageImage {
    std::optional<Mipmap> color, data;
    bool stores_alpha = false;
    bool opaque = true;
    bool grey = false;
};

struct StageMaterials {
    std::vector<StageMaterial> materials;
    std::vector<int32_t> of_mesh;  // For each of the scene's meshes, an index into `materials`.
    std::map<std::tuple<float, bool, std::optional<float>>, std::vector<Vec4f>>
        glass_tables;                // By their arguments.
    std::vector<StageImage> images;  // They own the texels that the materials point to.
};

// A renderer that cannot refract gets a faint mirror for glass.
enum class Glass : uint8_t { real, sketched };

// Decodes the images of the meshes that have a plan. An image that cannot be decoded is a warning.
[[nodiscard]] StageMaterials stage_materials(const Scene& scene, std::span<const Mesh* const> meshes,
                                             std::span<const std::optional<VertexPlan>> plans, Glass glass,
                                             std::vector<std::string>& warnings);

// Those that affect the picture.
[[nodiscard]] std::vector<const Texture*> textures_of(const Material& material);

[[nodiscard]] bool has_uv_set(const Mesh& mesh, uint32_t set);

}  // namespace halation
