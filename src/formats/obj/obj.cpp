// Sorts an OBJ file's faces into one mesh for each object and material.
#include <halation/error.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "formats/mesh_builder.h"
#include "formats/obj/materials.h"
#include "formats/obj/statements.h"
#include "formats/text.h"
#include "geometry/large_vector.h"
#include "geometry/vertices.h"
#include "geometry/weld.h"

namespace halation::obj {
namespace {

// Consecutive faces and points, as in a Chunk.
struct Run {
    std::span<const uint32_t> face_sizes, positions, uvs, normals, points;
};
using List = std::span<const uint32_t> Run::*;

Run run_between(const Chunk& chunk, const Offsets& begin, const Offsets& end) {
    const auto slice = [](std::span<const uint32_t> list, size_t from, size_t to) {
        return list.empty() ? list : list.subspan(from, to - from);
    };
    return {slice(chunk.face_sizes, begin.face, end.face), slice(chunk.positions, begin.corner, end.corner),
            slice(chunk.uvs, begin.corner, end.corner), slice(chunk.normals, begin.corner, end.corner),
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

// By object, then by material.
ByName<ByName<Part>> sort_into_parts(const Statements& file) {
    const std::string_view object_keyword = names_after("o", file).empty() ? "g" : "o";
    ByName<ByName<Part>> objects;
    std::string_view object;
    std::string_view material;
    for (const Chunk& chunk : file.chunks) {
        Offsets begin;
        const auto end_run = [&](const Offsets& end) {
            if (end.face > begin.face || end.point > begin.point)
                objects[object][material].runs.push_back(run_between(chunk, begin, end));
            begin = end;
        };
        for (const Label& label : chunk.labels) {
            end_run(label.offsets);
            if (label.keyword == object_keyword) object = label.name;
            if (label.keyword == "usemtl") material = label.name;
        }
        end_run(chunk.end());
    }
    return objects;
}

// The three indices that each of a mesh's vertices stands for, a list for each.
struct VertexIndices {
    std::vector<uint32_t> positions, uvs, normals;
};

// Where every corner reads "7" or "7/7/7", the file's own numbering will do, and no hashing is needed.
std::optional<VertexIndices> keep_numbering(std::span<uint32_t> corners, const VertexIndices& written) {
    const auto follows = [&](const std::vector<uint32_t>& list) {
        return list.empty() || std::ranges::equal(list, corners);
    };
    if (corners.empty() || !follows(written.uvs) || !follows(written.normals)) return std::nullopt;
    uint32_t first = absent;
    uint32_t last = 0;
    for (const uint32_t index : corners) {
        first = std::min(first, index);
        last = std::max(last, index);
    }
    if (last - first > 4 * corners.size()) return std::nullopt;
    for (uint32_t& index : corners) index -= first;
    VertexIndices vertices;
    vertices.positions = large_vector<uint32_t>(last - first + 1);
    std::iota(vertices.positions.begin(), vertices.positions.end(), first);
    if (!written.uvs.empty()) vertices.uvs = vertices.positions;
    if (!written.normals.empty()) vertices.normals = vertices.positions;
    return vertices;
}

VertexIndices renumber(std::span<uint32_t> corners, const VertexIndices& written) {
    const auto at = [](const std::vector<uint32_t>& list, size_t i) {
        return list.empty() ? absent : list[i];
    };
    const std::vector<WeldKey> keys = weld(corners, corners.size() / 5, [&](size_t i) {
        return WeldKey{corners[i], at(written.uvs, i), at(written.normals, i)};
    });
    VertexIndices vertices;
    for (const auto& [position, uv, normal] : keys) {
        vertices.positions.push_back(position);
        if (!written.uvs.empty()) vertices.uvs.push_back(uv);
        if (!written.normals.empty()) vertices.normals.push_back(normal);
    }
    return vertices;
}

template <class T>
std::vector<T> look_up(const Buffer<T>& values, std::span<const uint32_t> indices, size_t vertex_count) {
    std::vector<T> result = large_vector<T>(vertex_count);
    std::ranges::transform(indices, result.begin(),
                           [&](uint32_t i) { return i == absent ? T(0) : values[i]; });
    return result;
}

Mesh build_mesh(const Statements& file, const Part& part) {
    Mesh faces;
    const bool has_polygons = part.has_other_than(&Run::face_sizes, 3);
    const std::span corners =
        allocate_faces(faces, has_polygons ? part.joined(&Run::face_sizes) : std::vector<uint32_t>(),
                       part.count(&Run::positions));
    part.copy(&Run::positions, corners);
    VertexIndices written;
    if (part.has_other_than(&Run::uvs, absent)) written.uvs = part.joined(&Run::uvs);
    if (part.has_other_than(&Run::normals, absent)) written.normals = part.joined(&Run::normals);
    std::optional<VertexIndices> kept = keep_numbering(corners, written);
    VertexIndices vertices = kept ? std::move(*kept) : renumber(corners, written);
    for (const uint32_t point : part.joined(&Run::points)) {
        faces.points.push_back(uint32_t(vertices.positions.size()));
        vertices.positions.push_back(point);
    }

    Mesh mesh = with_vertices(std::move(faces), file.vertices, vertices.positions);
    if (!vertices.uvs.empty()) mesh.uv_sets.push_back(look_up(file.uvs, vertices.uvs, mesh.positions.size()));
    if (!vertices.normals.empty())
        mesh.normals = look_up(file.normals, vertices.normals, mesh.positions.size());
    return mesh;
}

void add_point_cloud(Source& source, Statements& file) {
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
Statements parse_or_note_libraries(Source& source) try {
    return parse_statements(source);
} catch (const FileError&) {
    std::vector<std::string_view> libraries;
    for (TextCursor text(source.file(), text_of(source.file(), source.bytes())); text.next_line();) {
        if (text.word() == "mtllib") libraries.push_back(text.rest());
    }
    const Materials unused(source, libraries, {});
    throw;
}

}  // namespace
}  // namespace halation::obj

void halation::read_obj(Source& source) {
    obj::Statements file = obj::parse_or_note_libraries(source);
    const auto objects = obj::sort_into_parts(file);
    if (objects.items.empty()) {
        obj::add_point_cloud(source, file);
        return;
    }
    obj::Materials materials(source, obj::names_after("mtllib", file), default_material(file.vertices));
    for (const auto& [name, parts] : objects.items) {
        add_object(source, name);
        for (const auto& [material, part] : parts.items) {
            Mesh mesh = obj::build_mesh(file, part);
            mesh.material = materials.index_of(material);
            add_mesh(source, std::move(mesh));
        }
    }
    materials.reveal_if_all_invisible();
}
