#pragma once

#include <halation/field.h>
#include <halation/mesh.h>

#include <array>
#include <span>
#include <string>
#include <vector>

// Turning fields into triangles. The meshes are closed: once vertices at the same position are taken as one,
// each edge lies in exactly two triangles. They are the same at any number of threads.
namespace halation {

struct MeshingOptions {
    /// Cells along the field's longest side, or segments around a lone round shape. With 0 it is chosen
    /// from the sizes of the shapes, so that the small ones show.
    int resolution = 0;
};

/// One mesh for each `Field::part` that shows, in order of part, with normals, texture coordinates, `field`
/// and `field_part`. A lone box with sharp edges or a lone plane is exact as triangles, and has no `field`.
/// Throws what `check` does, and Error if the field is empty or would take too many triangles. If details are
/// too small for the mesh's cells, a line is added to `warnings`.
[[nodiscard]] std::vector<Mesh> mesh_field(const Field& field, const MeshingOptions& options = {},
                                           std::vector<std::string>* warnings = nullptr);

/// Samples of a field at the corners of a lattice of cells.
struct SampledGrid {
    std::span<const float> values;  ///< X changes fastest, then Y, then Z.
    std::array<int, 3> size{};      ///< How many samples there are along X, Y and Z.
    Vec3d origin{0};                ///< Where the first sample lies.
    Vec3d cell{1};
};

/// The surface, with normals, of the solid where the samples are below `level`. The grid's sides close it,
/// and NaN counts as outside. The mesh is empty if no sample is below `level`.
[[nodiscard]] Mesh mesh_grid(const SampledGrid& grid, float level = 0);

}  // namespace halation
