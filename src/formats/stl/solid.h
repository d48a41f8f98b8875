#pragma once

#include <halation/mesh.h>

#include "formats/mesh_builder.h"
#include "formats/source.h"
#include "geometry/large_vector.h"
#include "geometry/weld.h"

// STL lists each triangle's three positions. Its facet normals are often zero or wrong, so they are ignored.
namespace halation::stl {

// Triangles that share their equal positions. position_of_corner(3 t + k) is corner k of triangle t.
template <class PositionOfCorner>
[[nodiscard]] Mesh weld_solid(size_t corner_count, const PositionOfCorner& position_of_corner) {
    Mesh mesh;
    // A closed surface has half as many vertices as triangles.
    const std::vector<WeldKey> keys =
        weld(allocate_faces(mesh, {}, corner_count), corner_count / 6 + corner_count / 256,
             [&](size_t corner) { return weld_key(position_of_corner(corner)); });
    mesh.positions = reserved_vector<Vec3f>(keys.size());
    for (const WeldKey& key : keys) mesh.positions.push_back(position_of(key));
    return mesh;
}

// Adds a text file's meshes to the scene. Throws FileError.
void read_ascii(Source& source);

}  // namespace halation::stl
