#pragma once

#include "formats/scene_file/stock.h"

namespace halation::scene_file {

// The nodes of one object while it is assembled: the scene's last, from `first` on.
struct Pieces {
    const Scene& scene;
    size_t first;
    Stock& stock;
};

// From each node's space to the first one's.
[[nodiscard]] std::vector<Mat4d> transforms_of(const Pieces& pieces);
// Which of those `maps` places a mesh of the node `index`, counted from the first; or what its skin does at
// rest.
[[nodiscard]] Mat4d map_of(const Pieces& pieces, std::span<const Mat4d> maps, size_t index, const Mesh& mesh);

// In the first node's space, without what is hidden. A skinned mesh is taken in the pose in which it was
// bound.
[[nodiscard]] Box3d bounds_of(const Pieces& pieces);

// What the object's refinement makes of each node's meshes in turn, as geometries in the stock.
[[nodiscard]] std::vector<uint32_t> refine(const Pieces& pieces, const Object& object);

}  // namespace halation::scene_file
