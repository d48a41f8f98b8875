#pragma once

#include "formats/write/glb_file.h"

namespace halation::writing {

// A glTF node that holds meshes of one of the scene's.
struct MorphHolder {
    size_t node, targets;
};

// Sets the root's animations. `holders` is by the scene's node.
void add_animations(const Scene& scene, std::span<const Animation> animations,
                    const std::multimap<uint32_t, MorphHolder>& holders, GlbFile& file, JsonObject& root,
                    Warnings& warnings);

}  // namespace halation::writing
