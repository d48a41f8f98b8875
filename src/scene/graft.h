#pragma once

// The two halves of append(), for a model that is stored once and stands in many places.
#include <halation/scene.h>

namespace halation {

// Moves the meshes, materials and images of `from` to `scene`, to which the nodes of `from` then refer.
void move_assets(Scene& scene, Scene& from);

// An animation of a scene that is about to be grafted onto `scene`, as it will be then.
[[nodiscard]] Animation grafted(Animation animation, const Scene& scene, bool with_cameras = false);

void merge(Animation& animation, Animation more);

// Copies the nodes, skins and lights of `from` to below `parent`.
void graft(Scene& scene, const Scene& from, std::optional<uint32_t> parent);

}  // namespace halation
