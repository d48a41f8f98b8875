#include "formats/obj/mtl.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/files.h"
#include "core/limits.h"
#include "formats/text.h"

namespace halation::obj {
namespace {

template <class T>
struct Field {
    std::string_view keyword;
    T MtlMaterial::* member;
};
using M = MtlMaterial;

constexpr auto colors = std::to_array<Field<std::optional<Vec3f>>>(
    {{"Ka", &M::ka}, {"Kd", &M::kd}, {"Ks", &M::ks}, {"Ke", &M::ke}});
constexpr auto scalars = std::to_array<Field<std::optional<float>>>({{"Ns", &M::ns},
                                                                     {"Ni", &M::ni},
                                                                     {"d", &M::d},
                                                                     {"Tr", &M::tr},
                                                                     {"Pr", &M::pr},
                                                                     {"Pm", &M::pm},
                                                                     {"Pc", &M::pc},
                                                                     {"Pcr", &M::pcr},
                                                                     {"Ps", &M::ps},
                                                                     {"aniso", &M::aniso},
                                                                     {"anisor", &M::anisor},
                                                                     {"illum", &M::illum}});
constexpr auto maps = std::to_array<Field<Map>>({{"map_Kd", &M::map_kd},
                                                 {"map_Ke", &M::map_ke},
                                                 {"map_d", &M::map_d},
                                                 {"map_Pr", &M::map_pr},
                                                 {"map_Pm", &M::map_pm},
                                                 {"norm", &M::norm},
                                                 {"map_Kn", &M::norm},
                                                 {"bump", &M::bump},
                                                 {"map_Bump", &M::bump},
                                                 {"map_Ka", &M::map_ka},
                                                 {"map_Ks", &M::map_ks},
                                                 {"map_Ns", &M::map_ns},
                                                 {"refl", &M::refl},
                                                 {"map_refl", &M::refl},
                                                 {"disp", &M::disp},
                                                 {"map_disp", &M::disp},
                                                 {"decal", &M::decal}});

constexpr auto ignored_options = std::to_array<std::string_view>(
    {"-blendu", "-blendv", "-boost", "-cc", "-colorspace", "-imfchan", "-texres", "-type"});

float read_finite(TextCursor& text) {
    const auto value = float(text.number());
    if (!std::isfinite(value)) text.fail("a number is infinite or NaN");
    return value;
}

float read_scalar(TextCursor& text) {
    if (TextCursor(text).word() == "-halo") text.word();
    return read_finite(text);
}

// One number stands for a grey.
Vec3f read_color(TextCursor& text) {
    const float red = read_finite(text);
    if (!text.has_word()) return Vec3f(red);
    return Vec3f{red, read_finite(text), read_finite(text)};
}

// An option's u, and perhaps v and w. The line's last word is the file, even if it looks like a number.
Vec2f read_uvw(TextCursor& text, float default_v) {
    const auto more = [&] {
        TextCursor ahead = text;
        return ahead.try_number().has_value() && ahead.has_word();
    };
    const float u = read_finite(text);
    const float v = more() ? read_finite(text) : default_v;
    if (more()) text.word();
    return {u, v};
}

// Returns false if `word` is not an option.
bool read_option(std::string_view word, TextCursor& text, Map& map) {
    if (word == "-s") {
        map.scale = read_uvw(text, 1);
    } else if (word == "-o") {
        map.offset = read_uvw(text, 0);
    } else if (word == "-t" || word == "-mm") {
        read_uvw(text, 0);
    } else if (word == "-bm") {
        map.bump_scale = read_finite(text);
    } else if (word == "-clamp") {
        map.clamp = equal_ignoring_case(text.word(), "on");
    } else if (std::ranges::find(ignored_options, word) != ignored_options.end()) {
        text.word();
    } else {
        return false;
    }
    return true;
}

// The file's name may hold spaces, and options may come before or after it.
Map read_map(TextCursor& text) {
    Map map;
    std::string_view name;
    while (text.has_word()) {
        const std::string_view word = text.word();
        if (!read_option(word, text, map))
            name = {name.empty() ? word.data() : name.data(), word.data() + word.size()};
    }
    // Before the extension, a # begins no comment: 3ds Max has names such as "Map #3.png".
    if (const std::string_view tail = text.rest(); !tail.empty() && name.find('.') == std::string_view::npos)
        name = {name.empty() ? tail.data() : name.data(), tail.data() + tail.size()};
    map.file = without_quotes(name);
    return map;
}

bool names_a_file(std::string_view keyword) {
    const auto is = [&](std::string_view other) { return equal_ignoring_case(keyword, other); };
    return equal_ignoring_case(keyword.substr(0, 4), "map_") || is("bump") || is("norm") || is("disp") ||
           is("decal") || is("refl");
}

void read_property(std::string_view keyword, TextCursor& text, MtlMaterial& material) {
    // Unless asked for the PBR keywords, Blender writes its maps of roughness and metalness under these.
    if (material.from_blender && keyword == "map_Ns") keyword = "map_Pr";
    if (material.from_blender && (keyword == "map_refl" || keyword == "refl")) keyword = "map_Pm";
    const auto read_any = [&](const auto& fields, const auto& read) {
        for (const auto& field : fields) {
            if (equal_ignoring_case(keyword, field.keyword)) material.*field.member = read(text);
        }
    };
    read_any(colors, read_color);
    read_any(scalars, read_scalar);
    read_any(maps, read_map);
}

}  // namespace

void parse_mtl(Source& source, const std::filesystem::path& file, MtlLibrary& library) {
    FileBytes bytes(file, limits::mtl_file_bytes);
    const std::filesystem::path name = file.filename();
    const std::string_view content = source.prepare_text(name, bytes);
    MtlMaterial blank;
    blank.folder = file.parent_path();
    blank.from_blender = content.starts_with("# Blender");
    MtlMaterial* material = nullptr;
    TextCursor text(name, content);
    text.keep_lines_apart();
    while (text.next_line()) {
        const std::string_view keyword = text.word();
        if (library.size() > limits::mtl_materials)
            text.fail(fmt::format("has more materials than the limit of {}", limits::mtl_materials));
        try {
            if (equal_ignoring_case(keyword, "newmtl")) {
                material = &(library[std::string(without_quotes(text.rest()))] = blank);
            } else if (material != nullptr) {
                if (TextCursor ahead = text; names_a_file(keyword))
                    source.mention(read_map(ahead).file, blank.folder);
                read_property(keyword, text, *material);
            }
        } catch (const FileError& error) {
            source.warn(fmt::format("{}; this {} is ignored", error.what(), keyword));
        }
    }
}

}  // namespace halation::obj
