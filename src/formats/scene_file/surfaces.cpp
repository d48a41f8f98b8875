// The shapes that are given by points.
#include <halation/bezier.h>

#include <fmt/format.h>

#include <algorithm>

#include "core/limits.h"
#include "formats/mesh_builder.h"
#include "formats/scene_file/shapes.h"
#include "geometry/triangulate.h"
#include "geometry/vertices.h"

namespace halation::scene_file {
namespace {

using List = SceneValue::List;

constexpr ListOf<Vector<3>> row{point, 2};
constexpr ListOf<ListOf<Vector<3>>> grid{row, 2};

int levels_of_lists(const SceneValue& value) {
    const auto* list = std::get_if<List>(&value.content);
    return list == nullptr || list->empty() ? 0 : 1 + levels_of_lists(list->front());
}

std::vector<double> read_radii(const Given& given) {
    return given.as<List>() != nullptr ? ListOf<Number>{amount}.read(given)
                                       : std::vector{positive.read(given)};
}

BezierPatch read_patch(const Given& given) {
    const std::vector<std::vector<Vec3d>> rows = grid.read(given);
    BezierPatch patch{.degree_u = rows.front().size() - 1, .degree_v = rows.size() - 1};
    for (const std::vector<Vec3d>& points : rows) {
        if (points.size() != rows.front().size())
            given.fail("the rows of a patch must have equally many points");
        patch.points.insert(patch.points.end(), points.begin(), points.end());
    }
    return patch;
}

std::vector<BezierPatch> read_patches(const Given& given) {
    if (levels_of_lists(given.value) < 4) return {read_patch(given)};
    return ListOf<Custom<BezierPatch>>{{read_patch, nullptr}}.read(given);
}

void add_faces(Mesh& mesh, const Given& given) {
    const ListOf<Number> face{whole(0, double(mesh.positions.size()) - 1), 3};
    Triangulator triangulator(mesh.positions);
    for (const SceneValue& item : items_of(given, 1)) {
        const std::vector<double> numbers = face.read({item, "a face's vertex", given.scope});
        const std::vector<uint32_t> polygon(numbers.begin(), numbers.end());
        if (!triangulator.add(polygon, mesh.triangles)) given.item(item).fail("this face crosses itself");
        mesh.polygon_sizes.push_back(polygon.size());
        mesh.polygon_vertices.insert(mesh.polygon_vertices.end(), polygon.begin(), polygon.end());
    }
    if (mesh.polygon_vertices.size() == 3 * mesh.polygon_sizes.size())
        mesh.polygon_sizes = {}, mesh.polygon_vertices = {};
}

}  // namespace

void declare_tube(Keys& key, ShapeDraft& draft) {
    std::vector<Vec3d> points;
    std::optional<size_t> degree;
    TubeOptions options;
    key("points", points, row, "The control points.");
    key("degree", degree, whole(1, 1000),
        "Makes a chain of curves that share their ends: 3 takes 4, 7, 10... points. Default: one curve.");
    key("radius", options.radii,
        Custom<std::vector<double>>{read_radii,
                                    [](Reference& reference) {
                                        return either(
                                            {positive.type(), ListOf<Number>{amount}.type(reference)});
                                    }},
        "By default 0.05. Several are spread from start to end.");
    key("sides", options.sides, whole(3, 1e6), "Around the tube.");
    key("steps", options.steps, whole(1, 1e6), "Along each curve.");
    key.require({"points"});
    draft.make_mesh = [=] { return tube(bezier_chain(points, degree.value_or(points.size() - 1)), options); };
}

void declare_patches(Keys& key, ShapeDraft& draft) {
    std::vector<BezierPatch> patches;
    int steps = 16;
    const auto type = [](Reference& reference) {
        const Type one = grid.type(reference);
        return Type{"rows of points, or a list of those", either({one, list_type(one)}).schema};
    };
    key("points", patches, Custom<std::vector<BezierPatch>>{read_patches, type},
        "The control points. Each row runs along U.");
    key("steps", steps, whole(1, 1e6), "Quads along each side of a patch.");
    key.require({"points"});
    draft.make_mesh = [=] { return tessellate(patches, steps); };
}

void declare_mesh(Keys& key, ShapeDraft& draft) {
    std::vector<Vec3d> vertices, normals, colors;
    std::vector<Vec2d> uvs;
    std::vector<std::vector<double>> faces;
    Mesh mesh;
    key("vertices", vertices, ListOf<Vector<3>>{point, 3}, "");
    key("faces", faces, ListOf<ListOf<Number>>{{whole(0, limits::vertices), 3}},
        "Each one's vertices, counted from 0, counter-clockwise from the front.");
    key("uv", uvs, ListOf<Vector<2>>(), "One for each vertex. `[0, 0]` is an image's top left corner.");
    key("normals", normals, ListOf<Direction>{direction}, "One for each vertex.");
    key("colors", colors, ListOf<Color>{reflectance}, "One for each vertex. They multiply the material's.");
    key("flat", mesh.flat, flag,
        "Without normals: shade each face flat, rather than smoothly with sharp creases.");
    if (!key.require({"vertices"}) || !key.require({"faces"})) return;

    for (const char* name : {"uv", "normals", "colors"}) {
        const std::optional<Given> given = key.find(name);
        if (given && items_of(*given, 1).size() != vertices.size())
            given->fail(fmt::format("there are {} {}, but {} vertices", items_of(*given, 1).size(), name,
                                    vertices.size()));
    }
    set_positions(mesh, vertices);
    mesh.normals.assign(normals.begin(), normals.end());
    for (const Vec3d& color : colors) mesh.colors.emplace_back(color, 1);
    if (!uvs.empty()) mesh.uv_sets.emplace_back(uvs.begin(), uvs.end());
    add_faces(mesh, *key.find("faces"));
    drop_unused_vertices(mesh);
    draft.make_mesh = [mesh = std::move(mesh)] { return mesh; };
}

}  // namespace halation::scene_file
