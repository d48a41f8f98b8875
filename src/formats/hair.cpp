// A header of 128 bytes, and then those arrays that it says the file has, all little-endian: each strand's
// count of segments, and each point's position, thickness, transparency and colour.
#include "formats/hair.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "color/srgb.h"
#include "formats/mesh_builder.h"
#include "formats/source.h"
#include "geometry/fibres.h"

namespace halation {
namespace {

struct HairHeader {
    enum Array : uint8_t { segments = 1, points = 2, thickness = 4, transparency = 8, colors = 16 };

    char signature[4];
    uint32_t strand_count, point_count, arrays;
    uint32_t default_segments;
    float default_thickness, default_transparency;
    Vec3f default_color;
    char notes[88];
};
static_assert(sizeof(HairHeader) == 128);

class HairBytes {
public:
    explicit HairBytes(const Source& source) : source_(source) {}

    template <class T>
    std::vector<T> take(size_t count, std::string_view what) {
        const std::span<const std::byte> rest = source_.bytes().subspan(start_ = end_);
        if (count > rest.size() / sizeof(T))
            fail(rest.size(), fmt::format("the file is cut short in its {}: {} of {} bytes are there", what,
                                          rest.size(), count * sizeof(T)));
        std::vector<T> values(count);
        std::ranges::copy(rest.first(count * sizeof(T)), std::as_writable_bytes(std::span(values)).begin());
        end_ += count * sizeof(T);
        return values;
    }

    // `offset` counts from the start of what was last taken.
    [[noreturn]] void fail(size_t offset, std::string_view cause) const {
        throw FileError(source_.file(), fmt::format("byte {}", start_ + offset), cause);
    }

private:
    const Source& source_;
    size_t start_ = 0, end_ = 0;
};

HairHeader read_hair_header(const Source& source, HairBytes& bytes) {
    if (source.bytes().size() < 4 || std::memcmp(source.bytes().data(), "HAIR", 4) != 0)
        bytes.fail(0, "it does not begin with HAIR, as a file in Cem Yuksel's format does");
    const HairHeader header = bytes.take<HairHeader>(1, "header")[0];
    if ((header.arrays & HairHeader::points) == 0 || header.strand_count == 0)
        bytes.fail(4, "it has no strands");
    if (header.strand_count > header.point_count)
        bytes.fail(
            4, fmt::format("it has {} strands, but only {} points", header.strand_count, header.point_count));
    if (header.point_count - header.strand_count > limits::fibre_segments)
        bytes.fail(8, fmt::format("it has {} segments; the limit is {}",
                                  header.point_count - header.strand_count, limits::fibre_segments));
    return header;
}

// `segments` is empty if all strands have the default.
std::vector<Line> join_hair_points(const Source& source, const HairHeader& header,
                                   std::span<const uint16_t> segments) {
    const auto count_of = [&](size_t strand) {
        return segments.empty() ? header.default_segments : segments[strand];
    };
    uint64_t needed = header.strand_count;
    for (size_t strand = 0; strand < header.strand_count; ++strand) needed += count_of(strand);
    if (needed != header.point_count)
        throw FileError(source.file(), "byte 8",
                        fmt::format("it has {} points, but its strands need {}", header.point_count, needed));
    std::vector<Line> lines;
    lines.reserve(header.point_count - header.strand_count);
    for (uint32_t strand = 0, point = 0; strand < header.strand_count; ++strand, ++point) {
        for (const uint32_t last = point + count_of(strand); point < last; ++point)
            lines.push_back({point, point + 1});
    }
    if (lines.empty()) throw FileError(source.file(), "has no strand with more than one point");
    return lines;
}

Vec3f hair_color(Vec3f encoded) {
    for (int c = 0; c < 3; ++c)
        encoded[c] = encoded[c] > 0 ? float(srgb_to_linear(std::min(encoded[c], 1.f))) : 0;
    return encoded;
}

void mend_widths(Source& source, Mesh& mesh) {
    if (!fault_of_widths(mesh.widths) && std::ranges::max(mesh.widths) > 0) return;
    Box3d bounds;
    for (const Vec3f& position : mesh.positions) bounds.add(Vec3d(position));
    mesh.widths.assign(mesh.positions.size(), float(std::min(length(bounds.size()) / 2000, 1e29)));
    source.warn(fmt::format("its thickness is 0, negative or not finite; {:.3g} is used", mesh.widths[0]));
}

}  // namespace

Material default_hair_material(bool is_dyed) {
    const Fibre natural{.eumelanin = 0.6f, .pheomelanin = 0.2f};
    return {.name = "hair", .color = Vec3f(1), .fibre = std::make_shared<Fibre>(is_dyed ? Fibre() : natural)};
}

void read_hair(Source& source) {
    HairBytes bytes(source);
    const HairHeader header = read_hair_header(source, bytes);
    const auto length_of = [&](HairHeader::Array array, size_t count) {
        return (header.arrays & array) != 0 ? count : 0;
    };
    const size_t count = header.point_count;
    const auto segments =
        bytes.take<uint16_t>(length_of(HairHeader::segments, header.strand_count), "segment counts");
    Mesh mesh{.positions = bytes.take<Vec3f>(count, "points")};
    mesh.widths = bytes.take<float>(length_of(HairHeader::thickness, count), "thicknesses");
    mesh.widths.resize(count, header.default_thickness);
    // It stands in for the light that passes through hair, which the fibre's lobes account for.
    (void)bytes.take<float>(length_of(HairHeader::transparency, count), "transparencies");
    for (const Vec3f& color : bytes.take<Vec3f>(length_of(HairHeader::colors, count), "colours"))
        mesh.colors.emplace_back(hair_color(color), 1);
    mesh.lines = join_hair_points(source, header, segments);

    Scene& scene = source.scene;
    scene.up = Axis::z;
    // Writers that know nothing of colour leave it white or black.
    const Vec3f color = mesh.colors.empty() ? hair_color(header.default_color) : Vec3f(1);
    const bool is_dyed = !mesh.colors.empty() || (color != Vec3f(0) && color != hair_color(Vec3f(1)));
    scene.materials.push_back(default_hair_material(is_dyed));
    if (is_dyed) scene.materials.back().color = color;
    add_object(source, "");
    add_mesh(source, std::move(mesh));
    if (scene.meshes.empty()) throw FileError(source.file(), "has no strand whose points are finite");
    mend_widths(source, scene.meshes.back());
}

}  // namespace halation
