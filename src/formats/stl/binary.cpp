// A binary file has 80 bytes of remarks and a count, then facets: a normal, three positions and 2 spare
// bytes.
#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>

#include "core/limits.h"
#include "core/parallel.h"
#include "formats/dialects.h"
#include "formats/stl/solid.h"
#include "formats/text.h"
#include "geometry/vertices.h"

namespace halation::stl {
namespace {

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

// Many binary files begin with "solid" too, so the size decides, or else what follows.
bool is_binary(std::span<const std::byte> bytes) {
    if (bytes.size() >= header_size &&
        bytes.size() == header_size + facet_size * read_at<uint32_t>(bytes, count_offset))
        return true;
    const std::string start = in_lower_case(std::string(characters_of(bytes).substr(0, 256)));
    return !is_utf16(bytes) && start.find('\0') != std::string::npos &&
           start.find("outer loop") == std::string::npos;
}

size_t count_facets(Source& source) {
    const size_t size = source.bytes().size();
    const auto fail = [&](std::string_view cause) {
        throw FileError(source.file(), fmt::format("byte {}", size), cause);
    };
    if (size < header_size) fail("the file is cut short within its header");
    const size_t count = read_at<uint32_t>(source.bytes(), count_offset);
    const size_t room = (size - header_size) / facet_size;
    const std::string_view spare = without_padding(
        characters_of(source.bytes().subspan(std::min(size, header_size + count * facet_size))));
    // Programs that write as they go leave the count unset or too low. One a little too high means a loss.
    const bool miscounted = count > limits::triangles || !spare.empty();
    if (miscounted && size == header_size + room * facet_size) {
        source.warn(
            fmt::format("the header counts {} triangles; reading the {} that follow it", count, room));
        return room;
    }
    if (count > room) fail(fmt::format("the file is cut short after {} of its {} triangles", room, count));
    if (spare.find_first_not_of("\r\n") != std::string_view::npos)
        source.warn(fmt::format("{} bytes after the last triangle are ignored", spare.size()));
    return count;
}

// A facet's spare bytes may hold a flag and 5 bits for each channel. VisCAM and SolidView put blue lowest,
// and set the flag on a colour. Materialise puts red lowest, and sets it for the colour after "COLOR=" in the
// header.
class Palette {
public:
    Palette(std::span<const std::byte> bytes, size_t count) : bytes_(bytes) {
        constexpr std::string_view mark = "COLOR=";
        const std::string_view remarks(reinterpret_cast<const char*>(bytes.data()), count_offset);
        if (const size_t at = remarks.find(mark); at != std::string_view::npos)
            header_color_ = Vec3f(read_at<glm::u8vec3>(bytes, at + mark.size())) / 255.0f;
        parallel_ranges(count, 1 << 16, [&](size_t begin, size_t end) {
            uint32_t in_any = 0;
            uint32_t in_all = 0xFFFF;
            for (size_t facet = begin; facet < end; ++facet) {
                in_any |= code_of(facet);
                in_all &= code_of(facet);
            }
            in_any_ |= in_any;
            in_all_ &= in_all;
        });
    }

    [[nodiscard]] uint32_t code_of(size_t facet) const {
        return read_at<uint16_t>(bytes_, header_size + (facet + 1) * facet_size - 2);
    }

    [[nodiscard]] bool is_uniform() const { return in_any_ == in_all_; }

    [[nodiscard]] bool has_colors() const { return header_color_ || ((in_any_ & flag) != 0 && !is_filler()); }

    // In sRGB.
    [[nodiscard]] Vec4f color_of(uint32_t code) const {
        const Vec3f low_first = Vec3f(code & 31, (code >> 5) & 31, (code >> 10) & 31) / 31.0f;
        constexpr float plain_grey = 0.7f;
        if (!header_color_)
            return {(code & flag) != 0 ? Vec3f(low_first.z, low_first.y, low_first.x) : Vec3f(plain_grey), 1};
        // Some programs set the flag on every facet, though each has its own colour.
        const bool flag_matters = is_uniform() || (in_all_ & flag) == 0;
        return {is_filler() || (flag_matters && (code & flag) != 0) ? *header_color_ : low_first, 1};
    }

private:
    static constexpr uint32_t flag = 0x8000;

    // One byte throughout, such as zero, a space or a debugger's 0xCC.
    [[nodiscard]] bool is_filler() const { return is_uniform() && in_any_ >> 8 == (in_any_ & 255); }

    std::span<const std::byte> bytes_;
    std::optional<Vec3f> header_color_;
    std::atomic<uint32_t> in_any_ = 0;  // The bits that are set in some facet.
    std::atomic<uint32_t> in_all_ = 0xFFFF;
};

void paint(const Palette& palette, Mesh& mesh, Material& material) {
    if (palette.is_uniform()) {
        Mesh swatch;
        set_colors(swatch, {palette.color_of(palette.code_of(0))});
        material.color = swatch.colors.front();
        return;
    }
    std::vector<uint32_t> codes = large_vector<uint32_t>(3 * mesh.triangles.size());
    for (size_t corner = 0; corner < codes.size(); ++corner) codes[corner] = palette.code_of(corner / 3);
    std::vector<Vec3f> positions;
    std::vector<Vec4f> colors;
    for (const WeldKey& key : split_vertices(corners_of(mesh.triangles), codes, {})) {
        positions.push_back(mesh.positions[key[0]]);
        colors.push_back(palette.color_of(key[1]));
    }
    mesh.positions = std::move(positions);
    set_colors(mesh, std::move(colors));
    material = default_material(mesh);
}

void read_binary(Source& source) {
    const size_t count = count_facets(source);
    check_counts(source, count, count);
    Mesh mesh = weld_solid(3 * count, [bytes = source.bytes()](size_t corner, std::span<WeldKey> keys) {
        for (WeldKey& key : keys) {
            const size_t offset = header_size + corner / 3 * facet_size + (1 + corner % 3) * sizeof(Vec3f);
            __builtin_prefetch(&bytes[std::min(offset + 4096, bytes.size() - 1)]);
            key = weld_key(read_at<Vec3f>(bytes, offset));
            ++corner;
        }
    });
    if (const Palette palette(source.bytes(), count); palette.has_colors())
        paint(palette, mesh, source.scene.materials.front());
    add_object(source, "");
    add_mesh(source, std::move(mesh));
}

}  // namespace
}  // namespace halation::stl

void halation::read_stl(Source& source) {
    source.scene.up = Axis::z;
    source.scene.materials.emplace_back();
    if (stl::is_binary(source.bytes())) {
        stl::read_binary(source);
    } else {
        stl::read_ascii(source);
    }
}
