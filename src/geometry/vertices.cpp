#include "geometry/vertices.h"

#include <algorithm>

#include "geometry/large_vector.h"

namespace halation {
namespace {

template <class T>
std::vector<T> gather(const std::vector<T>& values, std::span<const uint32_t> chosen, size_t components = 1) {
    if (values.empty()) return {};
    std::vector<T> result = reserved_vector<T>(chosen.size() * components);
    for (const uint32_t vertex : chosen) {
        for (size_t c = 0; c < components; ++c) result.push_back(values[vertex * components + c]);
    }
    return result;
}

// For a Mesh or a MorphTarget. Here and below, `from` and `to` may be the same.
template <class Shape>
void gather_shape(const Shape& from, std::span<const uint32_t> chosen, Shape& to) {
    to.positions = gather(from.positions, chosen);
    to.normals = gather(from.normals, chosen);
    to.tangents = gather(from.tangents, chosen);
    to.colors = gather(from.colors, chosen);
    to.uv_sets.resize(from.uv_sets.size());
    for (size_t i = 0; i < from.uv_sets.size(); ++i) to.uv_sets[i] = gather(from.uv_sets[i], chosen);
}

void gather_vertices(const Mesh& from, std::span<const uint32_t> chosen, Mesh& to) {
    if (!from.influences.empty())
        to.influences = gather(from.influences, chosen, from.influences.size() / from.positions.size());
    gather_shape(from, chosen, to);
    to.widths = gather(from.widths, chosen);
    to.morph_targets.resize(from.morph_targets.size());
    for (size_t i = 0; i < from.morph_targets.size(); ++i) {
        to.morph_targets[i].name = from.morph_targets[i].name;
        gather_shape(from.morph_targets[i], chosen, to.morph_targets[i]);
    }
    to.attributes.resize(from.attributes.size());
    for (size_t i = 0; i < from.attributes.size(); ++i) {
        const auto& [name, components, values, discrete] = from.attributes[i];
        to.attributes[i] = {name, components, gather(values, chosen, components), discrete};
    }
}

}  // namespace

Mesh with_vertices(Mesh faces, const Mesh& from, std::span<const uint32_t> chosen) {
    faces.origin = from.origin;
    gather_vertices(from, chosen, faces);
    return faces;
}

void choose_vertices(Mesh& mesh, std::span<const uint32_t> chosen) { gather_vertices(mesh, chosen, mesh); }

void drop_unused_vertices(Mesh& mesh) {
    const std::array<std::span<uint32_t>, 4> index_lists{corners_of(mesh.triangles), mesh.polygon_vertices,
                                                         ends_of(mesh.lines), mesh.points};
    std::vector<uint8_t> flags(mesh.positions.size());
    const std::span used(flags);
    for (const std::span<uint32_t> indices : index_lists) {
        for (const uint32_t vertex : indices) used[vertex] = 1;
    }
    if (std::ranges::find(used, 0) == used.end()) return;

    std::vector<uint32_t> kept = reserved_vector<uint32_t>(used.size());
    std::vector<uint32_t> new_index = large_vector<uint32_t>(used.size());
    for (uint32_t vertex = 0; vertex < used.size(); ++vertex) {
        new_index[vertex] = uint32_t(kept.size());
        if (used[vertex] != 0) kept.push_back(vertex);
    }
    for (const std::span<uint32_t> indices : index_lists) {
        for (uint32_t& vertex : indices) vertex = new_index[vertex];
    }
    gather_vertices(mesh, kept, mesh);
}

}  // namespace halation
