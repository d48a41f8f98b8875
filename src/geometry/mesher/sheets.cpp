#include "geometry/mesher/sheets.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "geometry/polygons.h"

// Texture coordinates are those of geometry/field/texture_map.h.
namespace halation::mesher {
namespace {

using std::numbers::pi;

// The sine and cosine of `step` / `steps` of a turn. They are exact at quarter turns, so that bounds are.
Vec2d on_circle(int step, int steps) {
    const double angle = 2 * pi * (step % steps) / steps;
    const Vec2d point(std::sin(angle), std::cos(angle));
    return 4 * step % steps == 0 ? round(point) : point;
}

// A point of the outline that a lathe turns about Y. Its x is the distance from the axis.
struct OutlinePoint {
    Vec2d at, normal;
    double v = 0;
};

// The outline runs clockwise: downwards, on the outside.
void add_turned(Mesh& mesh, std::span<const OutlinePoint> outline, int segments) {
    add_sheet(mesh, segments, int(outline.size()) - 1, [&](int column, int row) {
        const auto& [at, normal, v] = outline[row];
        const Vec2d out = -on_circle(column, segments);
        return SheetVertex{{at.x * out.x, at.y, at.x * out.y},
                           {normal.x * out.x, normal.y, normal.x * out.y},
                           {double(column) / segments, v}};
    });
}

// `facing` is 1 for up, or -1.
void add_disc(Mesh& mesh, double radius, double y, int facing, int segments) {
    add_sheet(mesh, segments, 1, [&](int column, int row) {
        const Vec2d out = (row == 1) == (facing > 0) ? -on_circle(column, segments) : Vec2d(0);
        return SheetVertex{
            {radius * out.x, y, radius * out.y}, {0, facing, 0}, Vec2d(out.x, facing * out.y) / 2.0 + 0.5};
    });
}

// A side of a box, by the ways that it faces, and that its texture's u and v run.
struct BoxSide {
    Vec3d normal, right, down;
};
const std::array<BoxSide, 6> box_sides{{{{0, 1, 0}, {1, 0, 0}, {0, 0, 1}},
                                        {{0, -1, 0}, {1, 0, 0}, {0, 0, -1}},
                                        {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}},
                                        {{-1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
                                        {{0, 0, 1}, {1, 0, 0}, {0, -1, 0}},
                                        {{0, 0, -1}, {-1, 0, 0}, {0, -1, 0}}}};

// Each side takes half of the rounded edges around it, in `steps` steps.
void add_box_side(Mesh& mesh, const shape::Box& box, const BoxSide& side, int steps) {
    const Vec3d core = box.size / 2.0 - box.rounding;
    // Which end of the core a line across the side belongs to, and the tangent of its tilt.
    const auto line = [&](int index) {
        const int from_middle = index > steps ? index - steps - 1 : steps - index;
        const double tilt =
            from_middle == steps ? std::min(steps, 1) : std::tan(pi / 4 * from_middle / steps);
        return Vec2d(1, tilt) * (index > steps ? 1.0 : -1.0);
    };
    add_sheet(mesh, 2 * steps + 1, 2 * steps + 1, [&](int column, int row) {
        const Vec2d across = line(column), along = line(row);
        const Vec3d normal = normalize(side.normal + side.right * across.y + side.down * along.y);
        const Vec3d position =
            core * (side.normal + side.right * across.x + side.down * along.x) + normal * box.rounding;
        const Vec3d share = position / box.size;
        return SheetVertex{position, normal, Vec2d(dot(share, side.right), dot(share, side.down)) + 0.5};
    });
}

void add_polygon(Mesh& mesh, const std::array<uint32_t, 4>& quad) {
    std::array<uint32_t, 4> corners{};
    uint32_t count = 0;
    for (size_t i = 0; i < 4; ++i) {
        if (mesh.positions[quad[i]] != mesh.positions[quad[(i + 1) % 4]]) corners[count++] = quad[i];
    }
    if (count < 3) return;
    mesh.polygon_sizes.push_back(count);
    mesh.polygon_vertices.insert(mesh.polygon_vertices.end(), corners.begin(), corners.begin() + count);
    for (size_t i = 2; i < count; ++i) mesh.triangles.push_back({corners[0], corners[i - 1], corners[i]});
}

}  // namespace

void add_sheet(Mesh& mesh, int columns, int rows, const std::function<SheetVertex(int, int)>& vertex_at) {
    check_triangle_count(double(mesh.triangles.size()) + 2.0 * columns * rows,
                         "at this resolution, the shape");
    const auto first = uint32_t(mesh.positions.size());
    const auto index = [&](int column, int row) { return first + uint32_t(row * (columns + 1) + column); };
    mesh.uv_sets.resize(1);
    for (int row = 0; row <= rows; ++row) {
        for (int column = 0; column <= columns; ++column) {
            const SheetVertex vertex = vertex_at(column, row);
            mesh.positions.emplace_back(vertex.position);
            mesh.normals.emplace_back(vertex.normal);
            mesh.uv_sets[0].emplace_back(vertex.uv);
            if (row == 0 || column == 0) continue;
            add_polygon(mesh, {index(column - 1, row - 1), index(column - 1, row), index(column, row),
                               index(column, row - 1)});
        }
    }
}

Mesh sheets_of(const shape::Sphere& sphere, int segments) {
    return sheets_of(shape::Capsule{sphere.radius, 2 * sphere.radius}, segments);
}

Mesh sheets_of(const shape::Capsule& capsule, int segments) {
    const double radius = capsule.radius, half = std::max(capsule.height / 2 - radius, 0.0);
    std::vector<OutlinePoint> outline;
    const auto add = [&](int step, double y) {
        const Vec2d normal = on_circle(step, segments);
        const double arc = 2 * pi * radius * step / segments + half - y;
        outline.push_back({normal * radius + Vec2d(0, y), normal, arc / (pi * radius + 2 * half)});
    };
    for (int step = 0; step <= segments / 4; ++step) add(step, half);
    for (int step = segments / 4 + (half == 0); step <= segments / 2; ++step) add(step, -half);
    Mesh mesh;
    add_turned(mesh, outline, segments);
    return mesh;
}

Mesh sheets_of(const shape::Cylinder& cylinder, int segments) {
    return sheets_of(shape::Cone{cylinder.radius, cylinder.height, cylinder.radius}, segments);
}

Mesh sheets_of(const shape::Cone& cone, int segments) {
    const double half = cone.height / 2;
    const Vec2d normal = normalize(Vec2d(cone.height, cone.radius - cone.top_radius));
    // A sloping side has several rings, or its texture would zigzag between long triangles.
    const int rings = cone.radius == cone.top_radius ? 1 : 8;
    std::vector<OutlinePoint> outline;
    for (int ring = 0; ring <= rings; ++ring) {
        const double v = double(ring) / rings;
        outline.push_back({mix(Vec2d(cone.top_radius, half), Vec2d(cone.radius, -half), v), normal, v});
    }
    Mesh mesh;
    add_turned(mesh, outline, segments);
    add_disc(mesh, cone.top_radius, half, 1, segments);
    add_disc(mesh, cone.radius, -half, -1, segments);
    return mesh;
}

Mesh sheets_of(const shape::Torus& torus, int segments) {
    std::vector<OutlinePoint> outline;
    for (int step = 0; step <= segments; ++step) {
        const Vec2d normal = on_circle(step + 3 * segments / 4, segments);
        outline.push_back(
            {normal * torus.tube_radius + Vec2d(torus.radius, 0), normal, double(step) / segments});
    }
    Mesh mesh;
    add_turned(mesh, outline, segments);
    return mesh;
}

Mesh sheets_of(const shape::Box& box, int segments) {
    Mesh mesh;
    for (const BoxSide& side : box_sides) add_box_side(mesh, box, side, box.rounding > 0 ? segments / 8 : 0);
    return mesh;
}

Mesh sheets_of(const shape::Plane& plane, int /*segments*/) {
    Mesh mesh;
    add_sheet(mesh, 1, 1, [&](int column, int row) {
        return SheetVertex{
            {(column - 0.5) * plane.size.x, 0, (row - 0.5) * plane.size.y}, {0, 1, 0}, {column, row}};
    });
    return mesh;
}

}  // namespace halation::mesher
