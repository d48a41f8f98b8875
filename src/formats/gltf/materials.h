#pragma once

#include "formats/gltf/textures.h"

namespace halation::gltf {

// Adds materials to the scene as primitives ask for them.
class Materials {
public:
    Materials(Document& document, Buffers& buffers);

    // An index into the scene's materials. An absent `reference` gets a default, which depends on whether it
    // is for points or lines without colours.
    [[nodiscard]] uint32_t get(const Json& reference, bool bare_strokes);

    // From indices in the file to those in the scene.
    [[nodiscard]] const auto& added() const { return materials_.values(); }

private:
    uint32_t add(Material material);

    Document& document_;
    Textures textures_;
    LazyTable<uint32_t> materials_;
    std::optional<uint32_t> grey_;
    std::optional<uint32_t> standard_;
};

}  // namespace halation::gltf
