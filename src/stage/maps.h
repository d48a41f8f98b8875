#pragma once

// From a material's textures to the maps that kernels read.
#include <halation/scene.h>

#include <memory>
#include <set>
#include <span>

#include "image/mipmap.h"
#include "stage/data.h"
#include "stage/meshes.h"

namespace halation {

struct DecorImage;

// What the materials need of one of the scene's images.
struct StageImage {
    std::optional<Mipmap> color, data;
    std::optional<Mipmap> normals;  // If it is grey, and a material takes it for a normal map.
    std::shared_ptr<DecorImage> decor;
    bool stores_alpha = false;
    bool opaque = true;
    bool grey = false;
};

// One for each of the scene's; only those that the plans need are decoded, unless
// `images` has them already. A failure is a warning.
[[nodiscard]] std::vector<StageImage> decode_images(const Scene& scene, std::span<const VertexPlan> plans,
                                                    std::vector<StageImage> images,
                                                    std::set<std::string>& warnings);

// `staged` must have its factors.
void add_maps(const VertexPlan& plan, const std::vector<StageImage>& images, StageMaterial& staged,
              std::set<std::string>& warnings);

// Places a mipmap as the texture says. Without the coordinates for it, warns and gives an empty map.
[[nodiscard]] Map make_map(const VertexPlan& plan, const Texture& texture, const Mipmap& mipmap,
                           std::set<std::string>& warnings);

// Those that affect the picture.
[[nodiscard]] std::vector<const Texture*> textures_of(const Material& material);

// The texture whose directions are in tangent space, if any.
[[nodiscard]] const Texture* oriented_texture(const Material& material);

// With no such texture to say how it lies, a grain follows U of the first set, if there is one.
void lay_grain_along_u(const VertexPlan& plan, StageMaterial& staged);

[[nodiscard]] bool has_uv_set(const Mesh& mesh, uint32_t set);

}  // namespace halation
