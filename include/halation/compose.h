#pragma once

// Putting a scene together from models and shapes.
#include <halation/mesher.h>
#include <halation/scene.h>

#include <span>

namespace halation {

/// The rotation that takes +Y to `up`. For +Z it takes the front, +Z, to -Y, as CAD programs have it.
[[nodiscard]] Mat3d upright(Axis up);

/// Puts `other` under a new node, which it returns, without its settings or, unless textures show them, its
/// cameras. Its coordinates are kept, whichever axis is up. Its animations join the scene's, index by index.
uint32_t append(Scene& scene, Scene other, const Mat4d& transform = Mat4d(1));

/// Adds an object, and returns its node. `materials` has one for each `Field::part`; if there are too few,
/// the last serves the rest, and if there are none, the default one. Throws Error as mesh_field does.
uint32_t add_shape(Scene& scene, const Field& field, std::span<const Material> materials = {},
                   const MeshingOptions& options = {});

/// Frees the meshes, skins, materials and images that nothing refers to. Nodes keep their indices.
void drop_unused(Scene& scene);

}  // namespace halation
