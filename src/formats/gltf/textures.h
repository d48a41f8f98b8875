#pragma once

#include "formats/gltf/buffers.h"

namespace halation::gltf {

// Far above real use; it bounds the length of Mesh::uv_sets.
inline constexpr uint32_t max_uv_sets = 64;

// Adds images to the scene as materials ask for them.
class Textures {
public:
    Textures(Document& document, Buffers& buffers);

    // Nothing if `info` is absent or, with a warning, if its image is not to be had.
    [[nodiscard]] std::optional<Texture> read(const Json& info);

private:
    std::optional<uint32_t> choose_image(const Json& texture);
    std::optional<uint32_t> read_image(const Json& image);

    Document& document_;
    Buffers& buffers_;
    LazyTable<std::optional<uint32_t>> images_;
    Table textures_;
    Table samplers_;
};

}  // namespace halation::gltf
