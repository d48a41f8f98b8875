#include "formats/obj/colors.h"

#include <algorithm>
#include <charconv>
#include <ranges>

#include "formats/mesh_builder.h"
#include "geometry/large_vector.h"

namespace halation::obj {
namespace {

// Each "#MRGB" line has eight hexadecimal digits for each of up to 64 vertices: a mask, red, green and blue.
std::vector<Vec4f> read_polypaint(std::string_view text) {
    constexpr std::string_view mark = "#MRGB ";
    constexpr size_t digits = 8;
    std::vector<Vec4f> colors;
    for (size_t at = text.find(mark); at != std::string_view::npos; at = text.find(mark, at)) {
        for (at += mark.size(); at + digits <= text.size(); at += digits) {
            uint32_t packed = 0;
            const char* end = text.data() + at + digits;
            if (std::from_chars(end - digits, end, packed, 16).ptr != end) break;
            colors.emplace_back(Vec3f((packed >> 16) & 255, (packed >> 8) & 255, packed & 255) / 255.0f, 1);
        }
    }
    return colors;
}

}  // namespace

void color_vertices(Source& source, std::string_view text, std::span<const std::vector<VertexColor>> chunks,
                    Mesh& vertices) {
    float brightest = -1;
    float darkest = 0;
    for (const auto& [vertex, color] : chunks | std::views::join) {
        brightest = std::max({brightest, color.r, color.g, color.b});
        darkest = std::min({darkest, color.r, color.g, color.b});
    }
    std::vector<Vec4f> colors;
    if (darkest < -0.25f) {
        source.warn("the numbers after the vertices' positions are ignored, as colours are never negative");
    } else if (brightest < 0) {
        colors = read_polypaint(text);
    } else {
        colors = reserved_vector<Vec4f>(vertices.positions.size());
        const Vec4f white(Vec3f(brightest >= 2 ? 255 : 1), 1);
        colors.assign(vertices.positions.size(), white);
        for (const auto& [vertex, color] : chunks | std::views::join) colors[vertex] = color;
    }
    if (colors.size() == vertices.positions.size()) {
        set_colors(vertices, std::move(colors));
    } else if (!colors.empty()) {
        source.warn("the #MRGB colours are left out, as there is not one for each vertex");
    }
}

}  // namespace halation::obj
