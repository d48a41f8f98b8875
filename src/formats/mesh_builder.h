#pragma once

#include <halation/mesh.h>

#include <span>
#include <string_view>

#include "formats/source.h"

// The steps from a file's lists of vertices and faces to a scene, which OBJ, PLY and STL share.
namespace halation {

// Throws FileError if a file has no vertices, or more vertices or triangles than the limits.
void check_counts(const Source& source, uint64_t vertices, uint64_t triangles);

[[nodiscard]] Box3d finite_bounds(std::span<const Vec3d> positions);

// The centre of a model whose parts have these bounds, if floats would be too coarse there. Otherwise zero.
[[nodiscard]] Vec3d choose_origin(std::span<const Box3d> parts);

// Sets mesh.origin, as above, and mesh.positions.
void set_positions(Mesh& mesh, std::span<const Vec3d> positions);

// Sets mesh.colors from sRGB values and alpha. They run to 255 if any is well above 1.
void set_colors(Mesh& mesh, std::vector<Vec4f> encoded);

// These formats put v = 0 at the bottom of an image.
[[nodiscard]] inline Vec2f from_bottom_left(double u, double v) { return {u, 1 - v}; }

// Makes room for faces, and returns the list in which to put their vertex indices, each face's in turn.
// `sizes` may be empty if they are all triangles.
[[nodiscard]] std::span<uint32_t> allocate_faces(Mesh& mesh, std::vector<uint32_t> sizes,
                                                 size_t corner_count);

// Makes every vertex a point.
void make_point_cloud(Mesh& mesh);

// For a mesh whose file gives it none.
[[nodiscard]] Material default_material(const Mesh& mesh);

// Scans hold the same colours both in a texture and on the vertices, and their product would be too dark.
void prefer_texture_to_colors(const Material& material, Mesh& mesh);

// Adds a node, which takes the file's name if `name` is empty.
void add_object(Source& source, std::string_view name);

// Gives the last node a mesh whose indices are in range. What cannot be drawn is dropped with a warning,
// polygons are cut into triangles, and triangles are turned to agree with their normals.
void add_mesh(Source& source, Mesh mesh);

}  // namespace halation
