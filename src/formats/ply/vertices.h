#pragma once

#include <halation/mesh.h>

#include "formats/ply/columns.h"

namespace halation::ply {

// Takes a table's colours, one for each row and still in sRGB. It may have none.
[[nodiscard]] std::vector<Vec4f> read_colors(Table& table);

// A point for each Gaussian splat that is not faint. Throws FileError.
[[nodiscard]] Mesh read_splats(Source& source, Table splats);

// A mesh without faces. Columns of no known meaning become its attributes. Throws FileError.
[[nodiscard]] Mesh read_vertices(const Source& source, Table vertices);

}  // namespace halation::ply
