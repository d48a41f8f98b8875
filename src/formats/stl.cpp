// STL lists each triangle's three positions. Its facet normals are often zero or wrong, so they are ignored.
#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "formats/mesh_builder.h"
#include "formats/source.h"
#include "formats/text.h"
#include "geometry/large_vector.h"
#include "geometry/weld.h"

namespace halation {
namespace {

// A binary file has 80 bytes of remarks and a count, then facets: a normal, three positions and 2 spare
// bytes.
constexpr size_t count_offset = 80;
constexpr size_t header_size = 84;
constexpr size_t facet_size = 50;

template <class T>
T read_at(std::span<const std::byte> bytes, size_t offset) {
    static_assert(std::endian::native == std::endian::little);
    T value;
    std::memcpy(&value, &bytes[offset], sizeof value);
    return value;
}

// Many binary files begin with "solid" too, so the size decides, or else a zero byte.
bool is_binary(std::span<const std::byte> bytes) {
    if (bytes.size() >= header_size &&
        bytes.size() == header_size + facet_size * read_at<uint32_t>(bytes, count_offset))
        return true;
    const std::span start = bytes.first(std::min(bytes.size(), header_size + facet_size));
    const bool utf16 =
        characters_of(start).starts_with("\xFF\xFE");  // text_of() has the right message for it.
    return !utf16 && std::ranges::count(start, std::byte{0}) > 0;
}

template <class PositionOf>
void add_solid(Source& source, std::string_view name, size_t corner_count, Vec3d origin,
               const PositionOf& corner_position) {
    Mesh mesh;
    mesh.origin = origin;
    // A closed surface has half as many vertices as triangles.
    const std::vector<WeldKey> keys =
        weld(allocate_faces(mesh, {}, corner_count), corner_count / 6 + corner_count / 256,
             [&](size_t corner) { return weld_key(corner_position(corner)); });
    mesh.positions = large_vector<Vec3f>(keys.size());
    std::ranges::transform(keys, mesh.positions.begin(), position_of);
    add_object(source, name);
    add_mesh(source, std::move(mesh));
}

size_t count_facets(Source& source) {
    const size_t size = source.bytes().size();
    const auto fail = [&](std::string_view cause) {
        throw FileError(source.file(), fmt::format("byte {}", size), cause);
    };
    if (size < header_size) fail("the file is cut short within its header");
    const size_t count = read_at<uint32_t>(source.bytes(), count_offset);
    const size_t room = (size - header_size) / facet_size;
    if (count > room) fail(fmt::format("the file is cut short after {} of its {} triangles", room, count));
    const size_t spare = size - header_size - count * facet_size;
    if (count == 0 && spare % facet_size == 0) {
        source.warn("the header counts no triangles; reading those that follow it");
        return room;
    }
    if (spare > 0) source.warn(fmt::format("{} bytes after the last triangle are ignored", spare));
    return count;
}

void read_binary(Source& source) {
    const size_t count = count_facets(source);
    check_counts(source, count, count);
    add_solid(source, "", 3 * count, Vec3d(0), [bytes = source.bytes()](size_t corner) {
        return read_at<Vec3f>(bytes,
                              header_size + corner / 3 * facet_size + (1 + corner % 3) * sizeof(Vec3f));
    });
}

// Line breaks mean nothing in an ASCII file, except after a solid's name.
class AsciiParser {
public:
    struct Solid {
        std::string_view name;
        size_t first = 0;
        size_t count = 0;
    };
    std::vector<Solid> solids;
    std::vector<Vec3d> corners;

    explicit AsciiParser(const Source& source)
        : text_(source.file(), text_of(source.file(), source.bytes())) {
        while (text_.next_line()) read_solid();
    }

private:
    bool accept(std::string_view keyword) {
        if (!text_.has_word()) text_.next_line();
        TextCursor ahead = text_;
        if (!equal_ignoring_case(ahead.word(), keyword)) return false;
        text_ = ahead;
        return true;
    }

    void expect(std::string_view keyword) {
        if (!accept(keyword)) text_.fail_expecting(in_quotes(keyword));
    }

    // Some programs write "end loop" for "endloop".
    void expect_end(std::string_view keyword) { expect(accept("end") ? keyword.substr(3) : keyword); }

    void read_solid() {
        expect("solid");
        Solid solid{.name = text_.rest(), .first = corners.size()};
        if (accept("color")) text_.rest();
        while (accept("facet")) read_facet();
        expect_end("endsolid");
        solid.count = corners.size() - solid.first;
        if (solid.count > 0) solids.push_back(solid);
    }

    void read_facet() {
        if (accept("normal")) {
            for (int axis = 0; axis < 3; ++axis) text_.word();
        }
        expect("outer");
        expect("loop");
        for (int corner = 0; corner < 3; ++corner) {
            expect("vertex");
            corners.push_back(text_.vector());
        }
        expect_end("endloop");
        expect_end("endfacet");
    }

    TextCursor text_;
};

void read_ascii(Source& source) {
    const AsciiParser file(source);
    check_counts(source, file.corners.size() / 3, file.corners.size() / 3);
    Mesh all;
    set_positions(all, file.corners);
    for (const AsciiParser::Solid& solid : file.solids) {
        add_solid(source, solid.name, solid.count, all.origin,
                  [&](size_t corner) { return all.positions[solid.first + corner]; });
    }
}

}  // namespace

void read_stl(Source& source) {
    source.scene.up = Axis::z;
    source.scene.materials.emplace_back();
    if (is_binary(source.bytes())) {
        read_binary(source);
    } else {
        read_ascii(source);
    }
}

}  // namespace halation
