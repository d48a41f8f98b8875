// Geomview's Object File Format: a keyword, three counts, a line for each vertex and a line for each face.
#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "formats/mesh_builder.h"
#include "formats/source.h"
#include "formats/text.h"
#include "geometry/character.h"
#include "geometry/large_vector.h"
#include "geometry/vertices.h"

namespace halation {
namespace {

struct Header {
    bool has_normals = false;
    bool has_colors = false;
    bool has_uvs = false;
    bool homogeneous = false;
    size_t dimensions = 3;
    size_t vertices = 0;
    size_t faces = 0;
};

// The numbers that end a line: at most a normal, a colour with alpha, and texture coordinates.
class Tail {
public:
    explicit Tail(TextCursor& text) {
        while (text.has_word() && size_ < values_.size()) values_[size_++] = float(text.number());
    }
    [[nodiscard]] std::span<const float> values() const { return std::span(values_).first(size_); }

private:
    std::array<float, 9> values_{};
    size_t size_ = 0;
};

// Colours as the file gives them, for vertices or for faces. Any of them may go without.
class Colors {
public:
    void set(size_t index, std::span<const float> values) {
        if (values.size() < 3) return;
        const float alpha = values.size() > 3 ? values[3] : 1;
        owners_.push_back(uint32_t(index));
        encoded_.emplace_back(values[0], values[1], values[2], alpha >= 2 ? alpha / 255 : alpha);
    }

    // Linear, or nothing if none was set.
    [[nodiscard]] std::vector<Vec4f> take(size_t count) {
        if (owners_.empty()) return {};
        Mesh given;
        set_colors(given, std::move(encoded_));
        std::vector<Vec4f> all(count, Vec4f(Material().color, 1));
        for (size_t i = 0; i < owners_.size(); ++i) all[owners_[i]] = given.colors[i];
        return all;
    }

private:
    std::vector<uint32_t> owners_;
    std::vector<Vec4f> encoded_;
};

class Parser {
public:
    explicit Parser(Source& source)
        : source_(source), text_(source.file(), without_padding(characters_of(source.bytes()))) {}

    Mesh read() {
        read_header();
        read_vertices();
        read_faces();
        if (text_.next_line())
            source_.warn(fmt::format("line {} and the rest are beyond the header's counts, and are ignored",
                                     text_.line_number()));
        return std::move(mesh_);
    }

private:
    size_t whole_number() {
        if (!text_.has_word()) text_.fail_expecting("a whole number");
        const TextCursor start = text_;
        const int64_t value = text_.integer();
        if (value < 0 || !text_.at_word_end()) start.fail_expecting("a whole number from 0 up");
        return size_t(value);
    }

    size_t header_count() {
        if (!text_.has_word()) text_.next_line();
        return whole_number();
    }

    // It is optional. ModelNet's files have no space after it, as in "OFF490 518 0".
    void read_keyword() {
        const std::string_view word = TextCursor(text_).word();
        const size_t at = std::min(word.find("OFF"), word.find("off"));
        if (at == std::string_view::npos) return;
        const std::string_view prefix = word.substr(0, at);
        if (prefix.find_first_not_of("STCN4n") != std::string_view::npos)
            text_.fail_expecting("OFF, or its prefixes ST, C, N, 4 and n");
        for (const char letter : word.substr(0, at + 3)) text_.skip(letter);
        if (TextCursor(text_).word() == "BINARY") text_.fail("binary OFF is not supported; save it as text");

        const auto has = [&](char letter) { return prefix.find(letter) != std::string_view::npos; };
        header_ = {
            .has_normals = has('N'), .has_colors = has('C'), .has_uvs = has('T'), .homogeneous = has('4')};
        if (has('n')) header_.dimensions = header_count();
        if (header_.dimensions != 2 && header_.dimensions != 3)
            text_.fail(fmt::format("a model in {} dimensions cannot be drawn", header_.dimensions));
    }

    void read_header() {
        if (!text_.next_line()) throw FileError(source_.file(), "is empty");
        read_keyword();
        header_.vertices = header_count();
        header_.faces = header_count();
        check_counts(source_, header_.vertices, header_.faces);
        if (header_.vertices * 2 * header_.dimensions + header_.faces * 2 > text_.unread().size() + 1) {
            text_.fail(fmt::format("the file is cut short: too few bytes for {} vertices and {} faces",
                                   header_.vertices, header_.faces));
        }
    }

    void next_record(size_t index, size_t count, std::string_view things) {
        if (!text_.next_line())
            text_.fail(fmt::format("the file is cut short after {} of its {} {}", index, count, things));
    }

    void read_vertex_tail(size_t vertex, Colors& colors) {
        const Tail tail(text_);
        std::span<const float> rest = tail.values();
        const size_t needed = (header_.has_normals ? 3 : 0) + (header_.has_uvs ? 2 : 0);
        if (rest.size() < needed) text_.fail_expecting("a number");
        if (header_.has_uvs) {
            mesh_.uv_sets[0].push_back(from_bottom_left(rest[rest.size() - 2], rest.back()));
            rest = rest.first(rest.size() - 2);
        }
        if (header_.has_normals) {
            // The normal should come first, but some programs put it after four bytes of colour.
            const bool last =
                rest.size() == 7 && rest[3] >= 2 && length(Vec3f(rest[4], rest[5], rest[6])) < 2;
            const std::span normal = last ? rest.last(3) : rest.first(3);
            mesh_.normals.emplace_back(normal[0], normal[1], normal[2]);
            rest = last ? rest.first(4) : rest.subspan(3);
        }
        if (header_.has_colors) colors.set(vertex, rest);
        unexplained_ = unexplained_ || (!rest.empty() && (!header_.has_colors || rest.size() < 3));
    }

    void read_vertices() {
        Buffer<Vec3d> positions(header_.vertices);
        Colors colors;
        if (header_.has_uvs) mesh_.uv_sets.emplace_back();
        for (size_t i = 0; i < header_.vertices; ++i) {
            next_record(i, header_.vertices, "vertices");
            positions[i] =
                header_.dimensions == 3 ? text_.vector() : Vec3d{text_.number(), text_.number(), 0};
            if (header_.homogeneous) positions[i] /= text_.number();
            read_vertex_tail(i, colors);
        }
        if (unexplained_) source_.warn("vertex values that are not a normal, colour or UV are ignored");
        set_positions(mesh_, positions);
        mesh_.colors = colors.take(header_.vertices);
    }

    uint32_t vertex_index(size_t face) {
        const size_t vertex = whole_number();
        if (vertex >= header_.vertices) {
            text_.fail(fmt::format("face {} uses vertex {}, but the file has {} vertices", face, vertex,
                                   header_.vertices));
        }
        return uint32_t(vertex);
    }

    // Gives each corner a vertex of its own, in its face's colour.
    void color_faces(std::span<const uint32_t> sizes, std::span<uint32_t> corners,
                     std::span<const Vec4f> colors) {
        mesh_ = with_vertices({}, mesh_, corners);
        std::iota(corners.begin(), corners.end(), 0U);
        for (size_t face = 0; face < sizes.size(); ++face)
            mesh_.colors.insert(mesh_.colors.end(), sizes[face], colors[face]);
    }

    void read_faces() {
        if (header_.faces == 0) {
            make_point_cloud(mesh_);
            return;
        }
        std::vector<uint32_t> sizes = large_vector<uint32_t>(header_.faces);
        std::vector<uint32_t> corners = reserved_vector<uint32_t>(3 * header_.faces);
        Colors colors;
        bool uses_color_map = false;
        for (size_t face = 0; face < header_.faces; ++face) {
            next_record(face, header_.faces, "faces");
            const size_t size = whole_number();
            for (size_t k = 0; k < size; ++k) corners.push_back(vertex_index(face));
            sizes[face] = uint32_t(size);
            const Tail tail(text_);
            colors.set(face, tail.values());
            uses_color_map = uses_color_map || tail.values().size() == 1;
        }
        if (uses_color_map) source_.warn("faces coloured by an index into a colour map are left grey");
        const std::vector<Vec4f> face_colors = colors.take(header_.faces);
        if (mesh_.colors.empty() && !face_colors.empty()) color_faces(sizes, corners, face_colors);
        std::ranges::copy(corners, allocate_faces(mesh_, std::move(sizes), corners.size()).begin());
    }

    Source& source_;
    TextCursor text_;
    Header header_;
    Mesh mesh_;
    bool unexplained_ = false;
};

}  // namespace

void read_off(Source& source) {
    Mesh mesh = Parser(source).read();
    Scene& scene = source.scene;
    scene.materials.push_back(default_material(mesh));
    add_object(source, "");
    add_mesh(source, std::move(mesh));
    if (!scene.meshes.empty() && stands_on_xy_plane(scene.meshes.front())) scene.up = Axis::z;
}

}  // namespace halation
