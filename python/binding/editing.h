#pragma once

// Changes to a scene that keep its nodes' indices, and so its objects' ids.
#include <halation/compose.h>

namespace halation::python {

[[nodiscard]] bool shares_meshes(const Scene& scene, uint32_t node);

// Gives a node copies of any meshes that it shares, so that it can be changed alone.
void unshare_meshes(Scene& scene, uint32_t node);

// Joints alone place a skinned mesh. This hangs copies of them below its node, so that the node's transform
// moves it as it would any other. Returns how many nodes it added.
uint32_t attach_joints(Scene& scene, uint32_t node);

// For pickling: bytes that only the same build can read back.
[[nodiscard]] std::string to_bytes(const Scene& scene);
[[nodiscard]] size_t byte_count(const Scene& scene);
[[nodiscard]] Scene from_bytes(std::string_view bytes);

}  // namespace halation::python
