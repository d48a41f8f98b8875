#pragma once

// Changes to a scene that keep its nodes' indices, and so its objects' ids.
#include <halation/compose.h>
#include <halation/scene_file.h>

#include <functional>

namespace halation::python {

// One past the last node of the object that starts at `node`.
[[nodiscard]] uint32_t end_of_object(const Scene& scene, uint32_t node);

struct Piece {
    uint32_t mesh;
    Mat4d to_object;
};

// The meshes of an object, in the order in which the triangle layer counts them.
[[nodiscard]] std::vector<Piece> pieces_of(const Scene& scene, uint32_t node);

[[nodiscard]] bool shares_meshes(const Scene& scene, uint32_t node);

// Gives an object copies of any meshes that it shares, so that it can be changed alone.
void unshare_meshes(Scene& scene, uint32_t node);

// Joints alone place a skinned mesh. This hangs a copy of its skeleton below its node, so that the node's
// transform moves it as it would any other. Animations play on the copy too.
void attach_joints(Scene& scene, uint32_t node);

// On or below the chosen nodes.
void remove_decals(Scene& scene, const std::function<bool(uint32_t node)>& chosen);

// Removes those, and the lights and cameras on the chosen nodes, and their keys.
void remove_fixtures(Scene& scene, const std::function<bool(uint32_t node)>& chosen);

// Removes the keys, paths and chains that move the chosen nodes or reach for them.
void remove_motions(Scene& scene, const std::function<bool(uint32_t node)>& chosen);

// As drop_unused, but it keeps the named materials and renews their indices.
void drop_unused_but(Scene& scene, MaterialNames& names);

// For pickling: bytes that only the same build can read back.
[[nodiscard]] std::string to_bytes(const Scene& scene);
[[nodiscard]] size_t byte_count(const Scene& scene);
[[nodiscard]] Scene from_bytes(std::string_view bytes);

}  // namespace halation::python
