#pragma once

#include "formats/write/writers.h"

namespace halation::writing {

// The texture whose coordinates an OBJ or PLY file stores for this material, as it has only one set.
[[nodiscard]] Texture leading_texture(const Material& material);

// The name without what would end or split it in a line of text; `fallback` if nothing is left.
[[nodiscard]] std::string one_word(std::string_view name, std::string_view fallback);

struct MtlFile {
    std::string name;
    std::vector<std::string> material_names;  // For each of the scene's materials that a part uses.
};

// Adds the MTL file, and its textures.
[[nodiscard]] MtlFile add_mtl(const FlatModel& model, const AddSideFile& add_file, Warnings& warnings);

}  // namespace halation::writing
