// Sorts an OBJ file's faces into one mesh for each object and material.
#include <halation/error.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "formats/mesh_builder.h"
#include "formats/obj/materials.h"
#include "formats/obj/smoothing.h"
#include "formats/obj/statements.h"
#include "formats/text.h"
#include "geometry/large_vector.h"
#include "geometry/vertices.h"
#include "geometry/weld.h"

namespace halation::obj {
namespace {

// Consecutive faces, lines and points, as in a Chunk.
struct Run {
    std::span<const uint32_t> face_sizes, positions, uvs, normals, line_ends, points;
};
using List = std::span<const uint32_t> Run::*;

Run run_between(const Chunk& chunk, const Offsets& begin, const Offsets& end) {
    const auto slice = [](std::span<const uint32_t> list, size_t from, size_t to) {
        return list.empty() ? list : list.subspan(from, to - from);
    };
    return {slice(chunk.face_sizes, begin.face, end.face),
            slice(chunk.positions, begin.corner, end.corner),
            slice(chunk.uvs, begin.corner, end.corner),
            slice(chunk.normals, begin.corner, end.corner),
            slice(chunk.line_ends, begin.line_end, end.line_end),
            slice(chunk.points, begin.point, end.point)};
}

// What will become one mesh.
struct Part {
    std::vector<Run> runs;

    [[nodiscard]] size_t count(List list) const {
        return std::accumulate(runs.begin(), runs.end(), size_t{0},
                               [&](size_t sum, const Run& run) { return sum + (run.*list).size(); });
    }
    [[nodiscard]] bool has_other_than(List list, uint32_t value) const {
        return std::ranges::any_of(runs, [&](const Run& run) {
            return std::ranges::any_of(run.*list, [=](uint32_t item) { return item != value; });
        });
    }
    void copy(List list, std::span<uint32_t> to) const {
        auto next = to.begin();
        for (const Run& run : runs) next = std::ranges::copy(run.*list, next).out;
    }
    [[nodiscard]] std::vector<uint32_t> joined(List list) const {
        std::vector<uint32_t> result = large_vector<uint32_t>(count(list));
        copy(list, result);
        return result;
    }
};

// A map that remembers the order in which names first came.
template <class T>
class ByName {
public:
    std::vector<std::pair<std::string_view, T>> items;

    T& operator[](std::string_view name) {
        const auto [place, is_new] = places_.try_emplace(name, items.size());
        if (is_new) items.emplace_back(name, T{});
        return items[place->second].second;
    }

private:
    std::unordered_map<std::string_view, size_t> places_;
};

std::vector<std::string_view> names_after(std::string_view keyword, const Statements& file) {
    std::vector<std::string_view> names;
    for (const Chunk& chunk : file.chunks) {
        for (const Label& label : chunk.labels) {
            if (label.keyword == keyword) names.push_back(label.name);
        }
    }
    return names;
}

// By object, then by material. A material lasts until the next, but Blender names one in every object that
// has any, and writes nothing for those that do not.
ByName<ByName<Part>> sort_into_parts(const Statements& file, bool from_blender) {
    const std::string_view object_keyword = names_after("o", file).empty() ? "g" : "o";
    ByName<ByName<Part>> objects;
    std::string_view object;
    std::string_view material;
    for (const Chunk& chunk : file.chunks) {
        Offsets begin;
        const auto end_run = [&](const Offsets& end) {
            if (end != begin) objects[object][material].runs.push_back(run_between(chunk, begin, end));
            begin = end;
        };
        for (const Label& label : chunk.labels) {
            end_run(label.offsets);
            if (label.keyword == object_keyword) object = label.name;
            if (label.keyword == "o" && from_blender) material = {};
            if (label.keyword == "usemtl") material = label.name;
        }
        end_run(chunk.end());
    }
    return objects;
}

// The values that one of the keys' three indices stands for.
template <class T>
std::vector<T> look_up(std::span<const T> values, std::span<const WeldKey> keys, size_t which) {
    std::vector<T> result = large_vector<T>(keys.size());
    std::ranges::transform(keys, result.begin(), [&](const WeldKey& key) {
        return key[which] == absent ? T(0) : values[key[which]];
    });
    return result;
}

// Adds the vertices that `indices` names to `keys`, and renumbers it to match.
void add_bare_vertices(std::span<uint32_t> indices, std::vector<WeldKey>& keys) {
    const auto first = uint32_t(keys.size());
    for (const WeldKey& key : split_vertices(indices, {}, {})) keys.push_back({key[0], absent, absent});
    for (uint32_t& index : indices) index += first;
}

// The file numbers positions, UVs and normals apart. A mesh has a vertex for each trio that is used.
Mesh build_mesh(const Statements& file, const Part& part) {
    Mesh mesh;
    const bool has_polygons = part.has_other_than(&Run::face_sizes, 3);
    const std::span corners =
        allocate_faces(mesh, has_polygons ? part.joined(&Run::face_sizes) : std::vector<uint32_t>(),
                       part.count(&Run::positions));
    part.copy(&Run::positions, corners);
    const bool has_uvs = part.has_other_than(&Run::uvs, absent);
    const bool has_normals = part.has_other_than(&Run::normals, absent);
    std::vector<WeldKey> keys =
        split_vertices(corners, has_uvs ? part.joined(&Run::uvs) : std::vector<uint32_t>(),
                       has_normals ? part.joined(&Run::normals) : std::vector<uint32_t>());

    mesh.lines.resize(part.count(&Run::line_ends) / 2);
    part.copy(&Run::line_ends, ends_of(mesh.lines));
    add_bare_vertices(ends_of(mesh.lines), keys);
    mesh.points = part.joined(&Run::points);
    add_bare_vertices(mesh.points, keys);

    mesh.origin = file.vertices.origin;
    mesh.positions = look_up<Vec3f>(file.vertices.positions, keys, 0);
    if (!file.vertices.colors.empty()) mesh.colors = look_up<Vec4f>(file.vertices.colors, keys, 0);
    if (has_uvs) mesh.uv_sets.push_back(look_up<Vec2f>(file.uvs, keys, 1));
    if (has_normals) mesh.normals = look_up<Vec3f>(file.normals, keys, 2);
    return mesh;
}

void add_point_cloud(Source& source, Statements& file) {
    if (file.has_free_form)
        throw FileError(source.file(), "has only free-form curves or surfaces; export it as a polygon mesh");
    Mesh& mesh = file.vertices;
    if (file.normals.size() == mesh.positions.size())
        mesh.normals.assign(file.normals.begin(), file.normals.end());
    make_point_cloud(mesh);
    source.scene.materials.push_back(default_material(mesh));
    const std::vector<std::string_view> names = names_after("o", file);
    add_object(source, names.size() == 1 ? names.front() : "");
    add_mesh(source, std::move(mesh));
}

// Even a model that cannot be read names textures, which no output may replace.
Statements parse_or_note_libraries(Source& source, std::string_view content) try {
    return parse_statements(source, content);
} catch (const FileError&) {
    std::vector<std::string_view> libraries;
    for (TextCursor text(source.file(), content); text.next_line();) {
        if (text.word() == "mtllib") libraries.push_back(text.rest());
    }
    const Materials unused(source, libraries, {});
    throw;
}

}  // namespace
}  // namespace halation::obj

void halation::read_obj(Source& source) {
    const std::string_view content = source.text();
    obj::Statements file = obj::parse_or_note_libraries(source, content);
    const bool flat = obj::apply_smoothing_groups(file);
    const auto objects = obj::sort_into_parts(file, content.starts_with("# Blender"));
    if (objects.items.empty()) {
        obj::add_point_cloud(source, file);
        return;
    }
    if (file.has_free_form) source.warn("free-form curves and surfaces are left out");
    obj::Materials materials(source, obj::names_after("mtllib", file), default_material(file.vertices));
    for (const auto& [name, parts] : objects.items) {
        add_object(source, name);
        for (const auto& [material, part] : parts.items) {
            Mesh mesh = obj::build_mesh(file, part);
            mesh.material = materials.index_of(material);
            mesh.flat = flat && mesh.normals.empty();
            prefer_texture_to_colors(source.scene.materials[mesh.material], mesh);
            add_mesh(source, std::move(mesh));
        }
    }
    materials.reveal_if_all_invisible();
}
