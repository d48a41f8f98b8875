#pragma once

#include <halation/mesh.h>

#include "formats/mesh_builder.h"
#include "formats/source.h"
#include "geometry/large_vector.h"
#include "geometry/weld.h"

// STL lists each triangle's three positions. Its facet normals are often zero or wrong, so they are ignored.
namespace halation::stl {

// Triangles that share their equal positions. `corners` gives the key of each triangle's three in turn.
[[nodiscard]] inline Mesh weld_solid(size_t corner_count, const WeldKeySource& corners) {
    Mesh mesh;
    // A closed surface has half as many vertices as triangles.
    const std::vector<WeldKey> keys =
        weld_batches(allocate_faces(mesh, {}, corner_count), corner_count / 6 + corner_count / 256, corners);
    mesh.positions = reserved_vector<Vec3f>(keys.size());
    for (const WeldKey& key : keys) mesh.positions.push_back(position_of(key));
    return mesh;
}

// Adds a text file's meshes to the scene. Throws FileError.
void read_ascii(Source& source);

}  // namespace halation::stl
