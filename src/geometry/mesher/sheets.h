#pragma once

#include <halation/field.h>
#include <halation/mesh.h>

#include <functional>
#include <span>

// Shapes that need no search: their surfaces are a few sheets of quadrilaterals.
namespace halation::mesher {

struct SheetVertex {
    Vec3d position, normal;
    Vec2d uv;
};

// Adds a sheet of `columns` by `rows` polygons. Seen from outside, columns count to the right and rows
// downwards. Corners that coincide, as at a pole, count as one.
void add_sheet(Mesh& mesh, int columns, int rows,
               const std::function<SheetVertex(int column, int row)>& vertex_at);

// These are in the shape's own space, with `segments` to a full turn, which must be a multiple of 8.
[[nodiscard]] Mesh sheets_of(const shape::Sphere& sphere, int segments);
[[nodiscard]] Mesh sheets_of(const shape::Capsule& capsule, int segments);
[[nodiscard]] Mesh sheets_of(const shape::Cylinder& cylinder, int segments);
[[nodiscard]] Mesh sheets_of(const shape::Cone& cone, int segments);
[[nodiscard]] Mesh sheets_of(const shape::Torus& torus, int segments);
[[nodiscard]] Mesh sheets_of(const shape::Box& box, int segments);
[[nodiscard]] Mesh sheets_of(const shape::Plane& plane, int segments);

// `block` is the box around the land. It has at most `most_cells_across` along either side.
[[nodiscard]] Mesh land_sheets(const shape::Heights& land, const Box3f& block, int most_cells_across);

}  // namespace halation::mesher
