#include "formats/3mf/meshes.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "formats/mesh_builder.h"
#include "formats/text.h"
#include "geometry/large_vector.h"
#include "geometry/vertices.h"
#include "geometry/weld.h"

namespace halation::three_mf {
namespace {

// A triangle's property group, and each corner's index into it.
struct Properties {
    uint32_t group;
    std::array<uint32_t, 3> indices;
    bool operator==(const Properties&) const = default;
};

void read_vertices(const Element& list, size_t count, Mesh& mesh) {
    Buffer<Vec3d> positions(count);
    list.for_each_item("vertex", [&](size_t i, const Element& vertex) {
        positions[i] = {vertex.number("x"), vertex.number("y"), vertex.number("z")};
    });
    set_positions(mesh, positions);
}

Properties read_properties(const Element& triangle, const Properties& inherited) {
    if (triangle.text("p1").empty()) {
        const uint32_t group = triangle.index_or("pid", inherited.group);
        return group == inherited.group ? inherited : Properties{group};
    }
    const uint32_t first = triangle.index("p1");
    return {triangle.index_or("pid", inherited.group),
            {first, triangle.index_or("p2", first), triangle.index_or("p3", first)}};
}

Buffer<Properties> read_triangles(Source& source, const Element& object, const Element& list, Mesh& mesh) {
    const uint32_t index = object.index_or("pindex", 0);
    const Properties inherited{object.index_or("pid", no_group), {index, index, index}};
    Buffer<Properties> properties(mesh.triangles.size());
    std::atomic<bool> painted = false;
    list.for_each_item("triangle", [&](size_t i, const Element& triangle) {
        mesh.triangles[i] = {triangle.index("v1"), triangle.index("v2"), triangle.index("v3")};
        if (const uint32_t vertex = std::ranges::max(mesh.triangles[i]); vertex >= mesh.positions.size()) {
            triangle.fail(fmt::format("triangle {} uses vertex {}, but the mesh has {} vertices", i, vertex,
                                      mesh.positions.size()));
        }
        properties[i] = inherited;
        if (!triangle.has_more_attributes_than(3)) return;
        properties[i] = read_properties(triangle, inherited);
        if (!triangle.text("paint_color").empty() || !triangle.text("mmu_segmentation").empty())
            painted = true;
    });
    if (painted) source.warn("colours painted in a slicer are left out");
    return properties;
}

// Returns the material of a triangle. Properties that do not exist are removed.
uint32_t choose_material(Source& source, Palette& palette, Properties& properties) {
    const PropertyGroup* group = palette.group(properties.group);
    if (properties.group != no_group &&
        (group == nullptr || std::ranges::max(properties.indices) >= group->paints.size())) {
        source.warn("triangles whose colour or material is not in the file are left grey");
        properties = {no_group};
    }
    return palette.material(properties.group, properties.indices[0]);
}

// The triangles that are drawn, for each material.
std::map<uint32_t, std::vector<uint32_t>> sort_by_material(Source& source, Palette& palette,
                                                           std::span<Properties> properties,
                                                           std::vector<TriangleRange> hidden) {
    std::ranges::sort(hidden);
    auto range = hidden.begin();
    std::map<uint32_t, std::vector<uint32_t>> lists;
    std::vector<uint32_t>* list = nullptr;
    for (uint32_t i = 0; i < properties.size(); ++i) {
        while (range != hidden.end() && range->second < i) ++range;
        if (range != hidden.end() && range->first <= i) continue;
        if (list == nullptr || properties[i] != properties[list->back()])
            list = &lists[choose_material(source, palette, properties[i])];
        list->push_back(i);
    }
    return lists;
}

// Whether the corners have colours or texture coordinates of their own.
bool varies(const PropertyGroup* group) { return group != nullptr && group->names.empty(); }

// The `chosen` triangles, which share a group. A vertex is split wherever its properties differ.
Mesh extract(const Mesh& whole, std::span<const Properties> properties, std::span<const uint32_t> chosen,
             const PropertyGroup* group) {
    Mesh mesh;
    const std::vector<WeldKey> keys =
        weld(allocate_faces(mesh, {}, 3 * chosen.size()), chosen.size(), [&](size_t corner) {
            const uint32_t triangle = chosen[corner / 3];
            return WeldKey{whole.triangles[triangle][corner % 3],
                           varies(group) ? properties[triangle].indices[corner % 3] : 0, 0};
        });
    std::vector<uint32_t> vertices(keys.size());
    std::ranges::transform(keys, vertices.begin(), [](const WeldKey& key) { return key[0]; });
    mesh = with_vertices(std::move(mesh), whole, vertices);
    if (!varies(group)) return mesh;

    if (group->texture) mesh.uv_sets.emplace_back();
    for (const WeldKey& key : keys) {
        const Paint& paint = group->paints[key[1]];
        mesh.colors.emplace_back(Vec3f(paint.color), 1);  // Their alpha counts only between layers.
        if (group->texture) mesh.uv_sets[0].push_back(paint.uv);
    }
    if (std::ranges::all_of(mesh.colors, [](const Vec4f& color) { return color == Vec4f(1); }))
        mesh.colors.clear();
    return mesh;
}

}  // namespace

std::vector<Mesh> read_meshes(Source& source, Palette& palette, const Element& object,
                              std::vector<TriangleRange> hidden) {
    const Element element = object.child("mesh");
    for (const Element& child : element.children()) {
        if (child.name() != "vertices" && child.name() != "triangles" && child.name() != "trianglesets")
            source.warn(fmt::format("the element {} of a mesh is left out", in_quotes(child.name())));
    }
    const Element vertices = element.child("vertices"), triangles = element.child("triangles");
    const size_t vertex_count = vertices.count_items("vertex"),
                 triangle_count = triangles.count_items("triangle");
    if (triangle_count == 0) return {};
    check_counts(source, vertex_count, triangle_count);
    Mesh whole;
    read_vertices(vertices, vertex_count, whole);
    whole.triangles = large_vector<Triangle>(triangle_count);
    Buffer<Properties> properties = read_triangles(source, object, triangles, whole);

    std::vector<Mesh> meshes;
    for (const auto& [material, chosen] : sort_by_material(source, palette, properties, std::move(hidden))) {
        const PropertyGroup* group = palette.group(properties[chosen.front()].group);
        const bool is_whole = chosen.size() == triangle_count && !varies(group);
        meshes.push_back(is_whole ? std::exchange(whole, {}) : extract(whole, properties, chosen, group));
        meshes.back().material = material;
    }
    return meshes;
}

}  // namespace halation::three_mf
