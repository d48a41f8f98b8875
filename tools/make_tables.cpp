// Writes the source file that defines the arrays of stage/tables.h. The build runs it.
#include "make_tables.h"

#include <fmt/format.h>

#include <span>

#include "core/files.h"
#include "image/panorama.h"

namespace {

std::string define_array(std::string_view name, std::span<const halation::Vec4f> cells) {
    std::string text = fmt::format("alignas(64) const float halation::tables::{}[] = {{\n", name);
    for (const halation::Vec4f& cell : cells)
        text += fmt::format("{:.7g},{:.7g},{:.7g},{:.7g},\n", cell.x, cell.y, cell.z, cell.w);
    return text + "};\n";
}

}  // namespace

int main(int argc, char** argv) try {
    using namespace halation;
    if (argc != 2) throw std::invalid_argument("usage: make_tables OUT.cpp");
    const Panorama studio = blur_panorama(paint_studio());
    const std::string source = "#include \"stage/tables.h\"\n" + define_array("ggx", tabulate_ggx()) +
                               define_array("sheen", tabulate_sheen()) +
                               define_array("studio", studio.texels);
    write_file(argv[1], std::as_bytes(std::span(source)));
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
