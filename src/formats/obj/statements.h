#pragma once

#include <halation/mesh.h>

#include <string_view>

#include "formats/source.h"

// What an OBJ file says, before it is sorted into meshes.
namespace halation::obj {

inline constexpr uint32_t absent = UINT32_MAX;

// Where a run of faces and points begins or ends in a chunk's lists.
struct Offsets {
    size_t face = 0;
    size_t corner = 0;
    size_t point = 0;
};

// An `o`, `g`, `usemtl` or `mtllib` line.
struct Label {
    std::string_view keyword;
    std::string_view name;
    Offsets offsets;
};

// Some consecutive lines. Indices count from 0, through the whole file, and are in range or `absent`.
struct Chunk {
    std::vector<uint32_t> face_sizes;
    std::vector<uint32_t> positions;  // For each corner of each face.
    std::vector<uint32_t> uvs;        // Likewise, unless the file has none.
    std::vector<uint32_t> normals;    // Likewise.
    std::vector<uint32_t> points;
    std::vector<Label> labels;

    [[nodiscard]] Offsets end() const { return {face_sizes.size(), positions.size(), points.size()}; }
};

struct Statements {
    Mesh vertices;  // The `v` lines: an origin, positions and perhaps colours.
    Buffer<Vec2f> uvs;
    Buffer<Vec3f> normals;
    std::vector<Chunk> chunks;
};

// Throws FileError.
[[nodiscard]] Statements parse_statements(Source& source);

}  // namespace halation::obj
