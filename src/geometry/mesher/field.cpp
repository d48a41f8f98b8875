#include <halation/error.h>
#include <halation/mesher.h>
#include <halation/transform.h>

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <stdexcept>

#include "geometry/mesher/sheets.h"
#include "geometry/mesher/spacing.h"
#include "geometry/mesher/survey.h"
#include "geometry/mesher/texture_seams.h"
#include "geometry/vertices.h"

namespace halation {
namespace {

constexpr int default_segments = 64, default_land_cells = 2048;

// The mesh of a lone shape in its own space, if it needs no search.
std::optional<Mesh> parametric_mesh(const Shape& shape, const Box3f& block, int resolution,
                                    std::vector<std::string>& warnings) {
    if (const auto* land = std::get_if<shape::Heights>(&shape)) {
        const int gaps = std::max(land->columns, land->rows) - 1;
        if (resolution == 0 && gaps > default_land_cells) {
            warnings.push_back(fmt::format(
                "the mesh of the land has {} cells a side; all its heights need a resolution of {}",
                default_land_cells, gaps));
        }
        return mesher::land_sheets(*land, block, resolution > 0 ? resolution : default_land_cells);
    }
    const auto* torus = std::get_if<shape::Torus>(&shape);
    if (torus && torus->tube_radius >= torus->radius) return std::nullopt;  // It passes through itself.
    const int segments = resolution > 0 ? (resolution + 7) / 8 * 8 : default_segments;
    const auto sheets = [&](const auto& one) -> std::optional<Mesh> {
        if constexpr (requires { mesher::sheets_of(one, segments); }) return mesher::sheets_of(one, segments);
        return std::nullopt;
    };
    return std::visit(sheets, shape);
}

void place(Mesh& mesh, const Mat4d& transform) {
    const Mat3d for_normals = normal_matrix(transform);
    for (Vec3f& position : mesh.positions) position = transform_point(transform, position);
    for (Vec3f& normal : mesh.normals) normal = normalize(for_normals * Vec3d(normal));
    if (determinant(transform) > 0) return;
    for (Triangle& triangle : mesh.triangles) std::swap(triangle[1], triangle[2]);
    auto polygon = mesh.polygon_vertices.begin();
    for (const uint32_t size : mesh.polygon_sizes) {
        std::reverse(polygon + 1, polygon + size);
        polygon += size;
    }
}

bool is_exact_as_triangles(const Shape& shape) {
    const auto* box = std::get_if<shape::Box>(&shape);
    return std::holds_alternative<shape::Plane>(shape) || (box && box->rounding == 0);
}

std::vector<Mesh> split_by_part(mesher::Contour contour, const CompiledField& field) {
    std::vector<Mesh> meshes(field.parts.size());
    if (meshes.size() == 1) {
        meshes[0] = std::move(contour.mesh);
    } else {
        std::vector<size_t> mesh_of_node;
        mesh_of_node.reserve(field.nodes.size());
        for (const FieldNode& node : field.nodes)
            mesh_of_node.push_back(std::ranges::lower_bound(field.parts, node.part) - field.parts.begin());
        std::vector<std::vector<uint32_t>> chosen(meshes.size());
        std::vector<uint32_t> renumbered(contour.parts.size());
        for (uint32_t vertex = 0; vertex < renumbered.size(); ++vertex) {
            std::vector<uint32_t>& own = chosen[mesh_of_node[contour.parts[vertex]]];
            renumbered[vertex] = uint32_t(own.size());
            own.push_back(vertex);
        }
        for (const auto& [a, b, c] : contour.mesh.triangles) {
            meshes[mesh_of_node[contour.parts[a]]].triangles.push_back(
                {renumbered[a], renumbered[b], renumbered[c]});
        }
        for (size_t i = 0; i < meshes.size(); ++i)
            meshes[i] = with_vertices(std::move(meshes[i]), contour.mesh, chosen[i]);
    }
    for (size_t i = 0; i < meshes.size(); ++i) meshes[i].field_part = field.parts[i];
    std::erase_if(meshes, [](const Mesh& mesh) { return mesh.triangles.empty(); });
    return meshes;
}

std::vector<Mesh> contoured_meshes(const CompiledField& field, int resolution,
                                   std::vector<std::string>& warnings) {
    const mesher::Lattice lattice = mesher::choose_lattice(field, resolution, warnings);
    mesher::Contour contour =
        mesher::contour(mesher::field_source(field, lattice), mesher::blocks_near_surface(field, lattice));
    if (contour.mesh.triangles.empty()) {
        throw Error(
            "the shape is empty: nothing within its bounds is inside it, or it is thinner than the mesh's "
            "cells");
    }
    mesher::add_uvs(field.data(), contour);
    return split_by_part(std::move(contour), field);
}

}  // namespace

std::vector<Mesh> mesh_field(const Field& field, const MeshingOptions& options,
                             std::vector<std::string>* warnings) {
    if (options.resolution < 0 || options.resolution > mesher::most_cells) {
        throw std::invalid_argument(
            fmt::format("resolution: must be from 0 to {}, not {}", mesher::most_cells, options.resolution));
    }
    CompiledField compiled = compile(field);
    if (compiled.bounds.empty() || length(compiled.bounds.size()) == 0)
        throw Error("the shape is empty: its parts have nothing in common");
    const Vec3d origin = mesher::origin_for(compiled.bounds);
    const auto centred = std::make_shared<Field>(field);
    centred->transform = translation(-origin) * field.transform;

    std::vector<std::string> unheard;
    std::vector<Mesh> meshes;
    if (auto mesh = parametric_mesh(field.shape, compiled.nodes[0].block, options.resolution,
                                    warnings ? *warnings : unheard)) {
        drop_unused_vertices(*mesh);
        place(*mesh, centred->transform);
        mesh->field_part = field.part;
        meshes.push_back(std::move(*mesh));
    } else {
        if (origin != Vec3d(0)) compiled = compile(*centred);
        meshes = contoured_meshes(compiled, options.resolution, warnings ? *warnings : unheard);
    }
    for (Mesh& mesh : meshes) {
        mesh.origin = origin;
        if (!is_exact_as_triangles(field.shape)) mesh.field = centred;
    }
    return meshes;
}

}  // namespace halation
