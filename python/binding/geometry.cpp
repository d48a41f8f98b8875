// Geometry on arrays, apart from any scene.
#include <halation/bezier.h>

#include <fmt/format.h>

#include <algorithm>

#include "formats/scene_file/shapes.h"
#include "geometry/triangulate.h"
#include "scene/scan.h"
#include "tables.h"

namespace halation::python {
namespace {

using scene_file::Keys;

template <class T>
std::optional<Output> rows_if_any(std::vector<T> values) {
    return values.empty() ? std::nullopt : std::optional(rows_of<float>(std::move(values)));
}

// Empties the mesh into its origin, positions, faces, normals, UVs and colours.
nb::tuple arrays_of(Mesh& mesh, bool keep_quads) {
    const size_t quads = std::ranges::count(mesh.polygon_sizes, 4);
    const Output faces = keep_quads && quads > 0 && quads == mesh.polygon_sizes.size()
                             ? to_numpy<int32_t>(std::move(mesh.polygon_vertices), {quads, 4})
                             : rows_of<int32_t>(std::move(mesh.triangles));
    mesh.uv_sets.resize(1);
    return nb::make_tuple(mesh.origin, rows_of<float>(std::move(mesh.positions)), faces,
                          rows_if_any(std::move(mesh.normals)), rows_if_any(std::move(mesh.uv_sets[0])),
                          rows_if_any(std::move(mesh.colors)));
}

void set_polygons(Mesh& mesh, const Array<uint32_t, -1>& corners, const Array<uint32_t, -1>& sizes) {
    const ReleasedGil released;
    mesh.polygon_vertices = copy_of<std::vector<uint32_t>>(corners);
    mesh.polygon_sizes = copy_of<std::vector<uint32_t>>(sizes);
    Triangulator triangulator(mesh.positions);
    std::span<const uint32_t> rest = mesh.polygon_vertices;
    for (const uint32_t size : mesh.polygon_sizes) {
        (void)triangulator.add(rest.first(size), mesh.triangles);
        rest = rest.subspan(size);
    }
}

scene_file::ShapeDraft read_shape(const SceneValue& table) {
    scene_file::ShapeDraft draft;
    read_table(table, "shape", [&](Keys& key) {
        declare_shape(key, draft);
        key.require({"shape"});
        if (draft.make_mesh) return;
        scene_file::Placement placement;
        declare_placement(key, placement);
        draft.field.transform = placement.matrix();
    });
    return draft;
}

void number_shapes(Field& field, uint32_t& next) {
    auto* combination = std::get_if<shape::Combination>(&field.shape);
    if (combination == nullptr) {
        field.part = next++;
        return;
    }
    for (Field& inner : combination->of) number_shapes(inner, next);
}

// Each row holds a FieldValue.
Output evaluate_shape(const nb::dict& table, const Array<float, -1, 3>& points) {
    static_assert(sizeof(FieldValue) == 5 * sizeof(float));
    return rows_of<float>(without_gil([&, value = scene_value(table)] {
        if (const auto at = find_non_finite(span_of<float>(points)))
            throw std::invalid_argument(fmt::format("points[{}] is not finite, or too large", *at / 3));
        scene_file::ShapeDraft draft = read_shape(value);
        if (draft.make_mesh)
            throw std::invalid_argument("shape must be a solid, not a tube, a patch or a mesh");
        uint32_t count = 0;
        number_shapes(draft.field, count);
        return evaluate(draft.field, span_of<Vec3f>(points));
    }));
}

nb::tuple mesh_shape(const nb::dict& table, int resolution) {
    std::vector<std::string> warnings;
    Mesh mesh = without_gil([&, value = scene_value(table)] {
        const scene_file::ShapeDraft draft = read_shape(value);
        return draft.make_mesh ? draft.make_mesh()
                               : std::move(mesh_field(draft.field, {resolution}, &warnings).at(0));
    });
    return nb::make_tuple(std::move(mesh), texts(warnings));
}

// The last axis of `values` is X; or Z, if `mirrored`. Mirroring the mesh costs less than turning the grid.
Mesh mesh_samples(const Array<float, -1, -1, -1>& values, float level, Vec3d origin, Vec3d cell,
                  bool mirrored) {
    const ReleasedGil released;
    const auto mirror = [](auto& vector) { std::swap(vector[0], vector[2]); };
    if (mirrored) mirror(origin), mirror(cell);
    const std::array dimensions{int(values.shape(2)), int(values.shape(1)), int(values.shape(0))};
    Mesh mesh = mesh_grid({span_of<float>(values), dimensions, origin, cell}, level);
    if (!mirrored) return mesh;
    mirror(mesh.origin);
    std::ranges::for_each(mesh.positions, mirror);
    std::ranges::for_each(mesh.normals, mirror);
    std::ranges::for_each(mesh.triangles, mirror);
    return mesh;
}

// These two empty `mesh`.
Mesh reshape(Mesh& mesh, const nb::dict& table) {
    const SceneValue value = scene_value(table);
    const ReleasedGil released;
    scene_file::Refinement refinement;
    read_table(value, "mesh", [&](Keys& key) { declare_refinement(key, refinement); });
    std::vector<Mesh> meshes;
    meshes.push_back(std::move(mesh));
    return std::move(reshaped(std::move(meshes), refinement).at(0));
}

nb::tuple unwrap_mesh(Mesh& mesh, int resolution, int padding) {
    Atlas atlas = without_gil([&] { return unwrap(std::exchange(mesh, {}), {resolution, padding}); });
    UnwrappedMesh& only = atlas.meshes.at(0);
    return nb::make_tuple(std::move(only.mesh), rows_of<int32_t>(std::move(only.source_vertices)),
                          rows_of<int32_t>(std::move(only.charts)), atlas.used, atlas.texels_per_unit);
}

BezierChain chain_of(const Array<double, -1, 3>& points, size_t degree) {
    return bezier_chain(span_of<Vec3d>(points), degree);
}

// The chain's curves share the range from 0 to 1 equally, or by their lengths.
Output curve_points(const Array<double, -1, 3>& points, size_t degree, const Array<double, -1>& shares,
                    bool by_length) {
    return rows_of<double>(without_gil([&] {
        const BezierChain chain = chain_of(points, degree);
        const double count = double(chain.segments.size()), length = by_length ? arc_length(chain) : 0;
        std::vector<Vec3d> found(shares.size());
        std::ranges::transform(span_of<double>(shares), found.begin(), [&](double share) {
            if (by_length) return point_at_length(chain, share * length);
            const double segment = std::clamp(std::floor(share * count), 0.0, count - 1);
            return de_casteljau(chain.segments[size_t(segment)], share * count - segment);
        });
        return found;
    }));
}

Output patch_points(const Array<double, -1, -1, 3>& points, const Array<double, -1, 2>& places) {
    return rows_of<double>(without_gil([&] {
        const BezierPatch patch{points.shape(1) - 1, points.shape(0) - 1,
                                copy_of<std::vector<Vec3d>>(points)};
        std::vector<Vec3d> found(places.shape(0));
        std::ranges::transform(span_of<Vec2d>(places), found.begin(),
                               [&](const Vec2d& uv) { return point_at(patch, uv); });
        return found;
    }));
}

}  // namespace

void bind_geometry(nb::module_& module) {
    module.def("arrays_of", &arrays_of)
        .def("set_polygons", &set_polygons)
        .def("evaluate", &evaluate_shape)
        .def("mesh_shape", &mesh_shape)
        .def("mesh_grid", &mesh_samples)
        .def("reshape", &reshape)
        .def("unwrap", &unwrap_mesh)
        .def("curve_points", &curve_points)
        .def("curve_length", [](const Array<double, -1, 3>& points,
                                size_t degree) { return arc_length(chain_of(points, degree)); })
        .def("patch_points", &patch_points);
}

}  // namespace halation::python
