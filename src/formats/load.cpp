#include <halation/error.h>
#include <halation/load.h>
#include <halation/scene_file.h>

#include <fmt/format.h>

#include <algorithm>

#include "core/files.h"
#include "formats/assimp/extensions.h"
#include "formats/check_limits.h"
#include "formats/scene_file/toml.h"
#include "formats/source.h"

namespace halation {
namespace {

using ReadModel = void (*)(Source&);

struct Format {
    std::string_view extension;
    ReadModel read;
};

const std::vector<Format>& own_formats() {
    static const auto all = [] {
        std::vector<Format> formats;
#define HALATION_LIST(read, ...) \
    for (const char* extension : {__VA_ARGS__}) formats.push_back({extension, read});
        HALATION_FORMATS(HALATION_LIST)
#undef HALATION_LIST
        return formats;
    }();
    return all;
}

ReadModel reader_of(const std::filesystem::path& file) {
    const std::string extension = extension_of(file);
    std::vector<std::string_view> known;
    for (const Format& format : own_formats()) {
        if (format.extension == extension) return format.read;
        known.push_back(format.extension);
    }
    if (is_model(file) || std::ranges::count(assimp_maybe_models, extension) > 0) return read_assimp;
    throw FileError(file, fmt::format("unknown kind of model; the name must end in one of {}, .fbx, .dae, "
                                      ".3ds or another that assimp reads",
                                      fmt::join(known, ", ")));
}

}  // namespace

void read_any_format(Source& source) {
    reader_of(source.file())(source);
    if (!source.variant().empty() && source.scene.variants.empty())
        throw FileError(source.file(),
                        fmt::format("has no variants, so \"{}\" cannot be chosen", source.variant()));
    check_limits(source.scene, source.file());
}

bool is_scene_file(const std::filesystem::path& file) { return extension_of(file) == ".toml"; }

bool is_model(const std::filesystem::path& file) {
    if (is_scene_file(file)) return scene_file::has_objects(file);
    const std::string extension = extension_of(file);
    return std::ranges::count(own_formats(), extension, &Format::extension) > 0 ||
           std::ranges::count(assimp_models, extension) > 0;
}

Scene load(const std::filesystem::path& file, const LoadOptions& options) {
    // Refuse an unknown kind before reading it.
    if (std::error_code ignored; std::filesystem::exists(file, ignored)) (void)reader_of(file);
    Source source(file, options);
    read_any_format(source);
    return std::move(source.scene);
}

Scene load(std::span<const std::byte> bytes, std::string_view extension, const LoadOptions& options) {
    const std::filesystem::path name = std::filesystem::path("<input>").replace_extension(extension);
    Source source(bytes, name.filename(), options);
    read_any_format(source);
    return std::move(source.scene);
}

std::vector<std::filesystem::path> files_named_by(Source& source) try {
    source.only_files = true;
    reader_of(source.file())(source);
    return source.scene.files;
} catch (const Error&) {
    return source.scene.files;
}

std::vector<std::filesystem::path> referenced_files(const std::filesystem::path& file,
                                                    const LoadOptions& options) try {
    Source source(file, options);
    return files_named_by(source);
} catch (const Error&) {
    return {file};
}

}  // namespace halation
