#include <halation/error.h>
#include <halation/load.h>

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/files.h"
#include "formats/assimp/extensions.h"
#include "formats/check_limits.h"
#include "formats/source.h"

namespace halation {
namespace {

struct Format {
    std::string_view extension;
    void (*read)(Source&);
};

constexpr std::array formats{
    Format{".gltf", read_gltf},  Format{".glb", read_gltf}, Format{".obj", read_obj},
    Format{".ply", read_ply},    Format{".stl", read_stl},  Format{".3mf", read_3mf},
    Format{".off", read_off},    Format{".xyz", read_xyz},  Format{".xyzn", read_xyz},
    Format{".xyzrgb", read_xyz}, Format{".pts", read_xyz},  Format{".bpt", read_bpt}};

const Format& format_of(const std::filesystem::path& file) {
    const std::string extension = extension_of(file);
    std::vector<std::string_view> known;
    for (const Format& format : formats) {
        if (format.extension == extension) return format;
        known.push_back(format.extension);
    }
    static constexpr Format others{"", read_assimp};
    if (is_model(file) || std::ranges::count(assimp_maybe_models, extension) > 0) return others;
    throw FileError(file, fmt::format("unknown kind of model; the name must end in one of {}, .fbx, .dae, "
                                      ".3ds or another that assimp reads",
                                      fmt::join(known, ", ")));
}

template <class... Origin>
Scene read_scene(const Format& format, const Origin&... origin) {
    Source source(origin...);
    format.read(source);
    if (!source.variant().empty() && source.scene.variants.empty())
        throw FileError(source.file(),
                        fmt::format("has no variants, so \"{}\" cannot be chosen", source.variant()));
    check_limits(source.scene, source.file());
    return std::move(source.scene);
}

}  // namespace

bool is_model(const std::filesystem::path& file) {
    const std::string extension = extension_of(file);
    return std::ranges::count(formats, extension, &Format::extension) > 0 ||
           std::ranges::count(assimp_models, extension) > 0;
}

Scene load(const std::filesystem::path& file, const LoadOptions& options) {
    return read_scene(format_of(file), file, options);
}

Scene load(std::span<const std::byte> bytes, std::string_view extension, const LoadOptions& options) {
    const std::filesystem::path name = std::filesystem::path("<input>").replace_extension(extension);
    return read_scene(format_of(name), bytes, name.filename(), options);
}

std::vector<std::filesystem::path> referenced_files(const std::filesystem::path& file,
                                                    const LoadOptions& options) {
    std::optional<Source> source;
    try {
        format_of(file).read(source.emplace(file, options));
    } catch (const Error&) {
        if (!source) return {file};
    }
    return std::move(source->scene.files);
}

}  // namespace halation
