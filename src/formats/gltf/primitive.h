#pragma once

#include <halation/mesh.h>

#include "formats/gltf/accessors.h"

namespace halation::gltf {

// The values are glTF's.
enum class Mode : uint8_t { points, lines, line_loop, line_strip, triangles, triangle_strip, triangle_fan };

// The arrays that both a primitive and its morph targets may have.
struct VertexArrays {
    std::optional<Accessor> normals;
    std::optional<Accessor> tangents;
    std::optional<Accessor> colors;
    std::vector<std::optional<Accessor>> uv_sets;
};

struct Target : VertexArrays {
    std::string_view name;
    std::optional<Accessor> positions;
};

// One JOINTS_n with its WEIGHTS_n.
struct InfluenceSet {
    Accessor joints, weights;
};

// Where a Mesh's data lies, checked but not yet read. All vertex accessors have the same count.
struct Primitive : VertexArrays {
    explicit Primitive(Json place) : json(std::move(place)) {}

    Json json;
    Mode mode = Mode::triangles;
    Accessor positions;
    std::optional<Accessor> indices;
    std::vector<std::pair<std::string_view, Accessor>> custom;
    std::vector<Target> targets;
    std::vector<InfluenceSet> influence_sets;
    uint32_t material = 0;

    [[nodiscard]] size_t index_count() const { return indices ? indices->count : positions.count; }
    // A face is a point, a line or a triangle, with 1, 2 or 3 corners.
    [[nodiscard]] size_t corners_per_face() const;
    [[nodiscard]] size_t face_count() const;
    [[nodiscard]] std::string_view name_of_faces() const;
    // At most, once it is a Mesh.
    [[nodiscard]] uint64_t size_in_bytes() const;
};

struct BuiltMesh {
    Mesh mesh;
    size_t dropped = 0;     // Faces with a position that is not finite.
    bool zeroed = false;    // Whether any other value of a vertex was not finite.
    bool clamped = false;   // Some colours were out of range.
    size_t unweighted = 0;  // Vertices that no joint had a hold on.
};

// Reads the faces, and only the vertices that they use. Safe to call from several threads.
[[nodiscard]] BuiltMesh build_mesh(const Primitive& primitive);

}  // namespace halation::gltf
