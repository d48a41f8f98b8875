#pragma once

#include "formats/gltf/buffers.h"

namespace halation::gltf {

// Far above real use; it bounds the length of Mesh::uv_sets.
inline constexpr uint32_t max_uv_sets = 64;

// Adds materials, and the images that they use, to the scene as primitives ask for them.
class Materials {
public:
    Materials(Document& document, Buffers& buffers);

    // An index into the scene's materials. An absent `reference` gets halation's default.
    [[nodiscard]] uint32_t get(const Json& reference, bool has_vertex_colors);

private:
    uint32_t add(Material material);
    Material read_material(const Json& json);
    void read_textures(const Json& json, Material& material);
    std::optional<Texture> read_texture(const Json& info);
    std::optional<uint32_t> read_image(const Json& image);

    Document& document_;
    Buffers& buffers_;
    LazyTable<uint32_t> materials_;
    LazyTable<std::optional<uint32_t>> images_;
    Table textures_;
    Table samplers_;
    std::optional<uint32_t> grey_;
    std::optional<uint32_t> white_;
};

}  // namespace halation::gltf
