#pragma once

#include "geometry/mesher/cell_patterns.h"

namespace halation::mesher {

// A cell that the surface passes through.
struct CutCell {
    uint64_t vertex_of_edge = 0;  // Four bits for each edge, counting from `first_vertex`.
    uint16_t first_vertex = 0;
    uint8_t inside_corners = 0;
    glm::vec<3, uint8_t> at{0};

    // The corner that this cell gives to the quadrilateral around one of its edges.
    [[nodiscard]] uint32_t vertex(int edge) const { return first_vertex + (vertex_of_edge >> 4 * edge & 15); }
    // Whether the surface crosses the edge along `axis` from corner 0. Its quadrilateral is this cell's to
    // make.
    [[nodiscard]] bool owns_quad(int axis) const {
        return (inside_corners ^ inside_corners >> (1 << axis)) & 1;
    }
};

// Where to find the cut cells of a row along X.
struct [[gnu::packed]] CellRow {
    uint64_t places = 0;  // Four bits for each X, counting from `first`.
    uint16_t first = 0;
};

// The vertices of one patch: copies with one position, and normals or parts of their own.
struct VertexRun {
    uint32_t first, count;
};

// One block's vertices, before they are joined to each other and to those of other blocks.
//
// Welding by position must not join separate patches. So coordinates are multiples of a quantum. Most
// vertices lie strictly inside a cell that they have to themselves, and their X is an even multiple. The
// others are loose, and theirs is odd: only those can coincide, and only with each other.
struct BlockSurface {
    std::vector<Vec3f> positions, normals;
    std::vector<uint32_t> parts;
    std::vector<VertexRun> loose;

    std::vector<CutCell> cells;
    std::vector<CellRow> rows;  // Y changes fastest. It is empty if `cells` is.
    size_t triangle_count = 0;
    unsigned exits = 0;  // Bit 2 axis + high is set if the surface goes on through that side.

    // The surface must pass through that cell.
    [[nodiscard]] const CutCell& cell(const Int3& at) const {
        const CellRow& row = rows[at.y + block_cells * at.z];
        return cells[row.first + (row.places >> 4 * at.x & 15)];
    }
};

// A power of two whose multiples are exact as floats throughout the lattice, and somewhat beyond.
[[nodiscard]] float quantum_of(const Lattice& lattice);

[[nodiscard]] BlockSurface block_surface(const SurfaceSource& source, const Int3& block);

}  // namespace halation::mesher
