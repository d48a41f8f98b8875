#pragma once

#include <halation/mesh.h>

#include <array>
#include <functional>
#include <span>
#include <vector>

// Manifold dual contouring, a block of cells at a time. Each lattice edge that the surface crosses gets a
// quadrilateral, whose corners lie in the four cells around it (Ju, Losasso, Schaefer and Warren 2002, "Dual
// Contouring of Hermite Data"). A cell has a vertex for each separate patch of surface in it (Nielson 2004,
// "Dual Marching Cubes").
namespace halation::mesher {

using Int3 = glm::ivec3;

// Block b holds the cells from b * block_cells on. Cell i lies between samples i and i + 1, so the cells that
// close the surface at the lattice's low sides are in blocks numbered -1.
inline constexpr int block_cells = 16;

// The most cells along a side. Floats must be able to tell places within a cell apart.
inline constexpr int most_cells = 1 << 16;

// Samples lie where planes across X, Y and Z meet. Each axis has two or more, in rising order, evenly spaced
// or not.
struct Lattice {
    std::array<std::vector<float>, 3> planes;

    [[nodiscard]] Int3 size() const { return {planes[0].size(), planes[1].size(), planes[2].size()}; }
    [[nodiscard]] Vec3f point(const Int3& at) const {
        return {planes[0][at.x], planes[1][at.y], planes[2][at.z]};
    }
};

// What to measure positions within `bounds` from, so that floats hold them well: 0, unless that is far away.
[[nodiscard]] inline Vec3d origin_for(const Box3d& bounds) {
    return length(bounds.center()) > 2 * length(bounds.size()) ? bounds.center() : Vec3d(0);
}

// A box of samples for a source to fill in, all of them within the lattice.
struct SampleWindow {
    static constexpr int row_stride = block_cells + 4, layer_stride = row_stride * (block_cells + 3);

    Int3 first, size;
    float* values;

    // The samples from `first` + (0, y, z) on.
    [[nodiscard]] std::span<float> row(int y, int z) const {
        return {values + y * row_stride + z * layer_stride, size_t(size.x)};
    }
};

// What is known of a field at one point.
struct Probe {
    float value = 0;
    Vec3f gradient{0};
    uint32_t part = 0;
    bool may_crease = true;  // If not, as on a ball or a fractal, a sudden turn within the part is smooth.
};

// A solid is where the samples are negative. NaN, and all beyond the lattice, is outside. Threads call these
// functions at once, and must get the same answers for the same places.
struct SurfaceSource {
    Lattice lattice;
    std::function<void(const SampleWindow&)> sample;
    // Only a field that is known between its samples has this. It puts vertices on the exact surface, its
    // creases and the borders of its parts.
    std::function<void(std::span<const Vec3f> points, std::span<Probe> probes)> probe;
};

struct Contour {
    Mesh mesh;                    // With normals. Vertices are split at creases and between parts.
    std::vector<uint32_t> parts;  // For each vertex, if the source has `probe`.
};

// The closed surfaces that pass through any of the blocks `seeds`, followed wherever they lead.
[[nodiscard]] Contour contour(const SurfaceSource& source, std::span<const Int3> seeds);

// How many of those triangles belong to `block`.
[[nodiscard]] size_t count_triangles(const SurfaceSource& source, const Int3& block);

}  // namespace halation::mesher
