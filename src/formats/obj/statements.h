#pragma once

#include <halation/mesh.h>

#include <string_view>

#include "formats/source.h"

// What an OBJ file says, before it is sorted into meshes.
namespace halation::obj {

inline constexpr uint32_t absent = UINT32_MAX;

// Where a run of faces, lines and points begins or ends in a chunk's lists.
struct Offsets {
    size_t face = 0;
    size_t corner = 0;
    size_t line_end = 0;
    size_t point = 0;

    bool operator==(const Offsets&) const = default;
};

// An `o`, `g`, `usemtl` or `mtllib` line.
struct Label {
    std::string_view keyword;
    std::string_view name;
    Offsets offsets;
};

// An `s` line, which puts the faces from `face` on into a smoothing group, or with 0 into none.
struct Smoothing {
    size_t face = 0;
    uint32_t group = 0;
};

// Some consecutive lines. Indices count from 0, through the whole file, and are in range or `absent`.
struct Chunk {
    std::vector<uint32_t> face_sizes;
    std::vector<uint32_t> positions;  // For each corner of each face.
    std::vector<uint32_t> uvs;        // Likewise, unless the file has none.
    std::vector<uint32_t> normals;    // Likewise.
    std::vector<uint32_t> line_ends;  // Two for each segment.
    std::vector<uint32_t> points;
    std::vector<Label> labels;
    std::vector<Smoothing> smoothing;

    [[nodiscard]] Offsets end() const {
        return {face_sizes.size(), positions.size(), line_ends.size(), points.size()};
    }
};

struct Statements {
    Mesh vertices;  // The `v` lines: an origin, positions and perhaps colours.
    Buffer<Vec2f> uvs;
    Buffer<Vec3f> normals;
    std::vector<Chunk> chunks;
    bool has_free_form = false;
};

// Throws FileError.
[[nodiscard]] Statements parse_statements(Source& source, std::string_view text);

}  // namespace halation::obj
