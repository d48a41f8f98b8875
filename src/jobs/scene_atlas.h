#pragma once

#include <halation/atlas.h>
#include <halation/scene.h>

namespace halation {

// The UV set after the last that a texture is drawn with.
[[nodiscard]] int first_free_uv_set(const Scene& scene);

// Puts the meshes of all nodes into one atlas. A mesh that stands in several places stays one mesh, with
// texels for its largest. Adds to the scene's warnings.
void unwrap_in_place(Scene& scene, const AtlasOptions& options);

}  // namespace halation
