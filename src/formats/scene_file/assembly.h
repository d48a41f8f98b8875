#pragma once

#include "formats/scene_file/description.h"

namespace halation::scene_file {

// Adds the nodes, meshes and lights of a whole scene file to library.source.scene.
void assemble(const Content& document, Library& library);

}  // namespace halation::scene_file
