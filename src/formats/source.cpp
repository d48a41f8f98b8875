#include "formats/source.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <climits>

#include "core/files.h"
#include "core/limits.h"
#include "formats/dialects.h"
#include "formats/text.h"

namespace halation {
namespace {

namespace fs = std::filesystem;

constexpr size_t max_warnings = 100;
constexpr size_t max_warning_length = 1000;

using Outcome = AssetFolders::Outcome;

// "/home/me/a.png", "C:/Users/me/a.png" or "file:///a.png": a place on the machine that wrote the model.
bool is_absolute_anywhere(std::string_view path) {
    return path.starts_with('/') || path.starts_with("file:") || (path.size() > 1 && path[1] == ':');
}

bool is_file_name(std::string_view text) {
    return text.size() <= PATH_MAX && text.find('\0') == std::string_view::npos;
}

bool is_url(std::string_view path) {
    return !is_absolute_anywhere(path) && path.find("://") != std::string_view::npos;
}

std::string as_local_path(std::string_view reference) {
    std::string text(reference.substr(reference.starts_with("file:///") ? 7 : 0));
    std::ranges::replace(text, '\\', '/');
    return text;
}

std::string_view decode(const fs::path& name, FileBytes& bytes) {
    if (is_utf16(bytes)) bytes = FileBytes(utf16_to_utf8(name, bytes));
    return text_of(name, bytes);
}

}  // namespace

Source::Source(const fs::path& file, const LoadOptions& options)
    : file_(file), variant_(options.variant), bytes_(file), home_(".") {
    if (characters_of(bytes_).starts_with("version https://git-lfs."))
        throw FileError(file, "is only a Git LFS pointer; `git lfs pull` fetches the model");
    scene.files.push_back(file);
    folders_.permit(file.parent_path() / ".");
    if (!options.asset_root.empty()) folders_.permit(options.asset_root);
}

Source::Source(std::span<const std::byte> bytes, fs::path name, const LoadOptions& options)
    : file_(std::move(name)),
      variant_(options.variant),
      bytes_(Buffer<std::byte>(bytes.size())),
      home_(options.asset_root) {
    std::ranges::copy(bytes, bytes_.begin());
    if (!options.asset_root.empty()) folders_.permit(options.asset_root);
}

Source::Source(const fs::path& file, std::string variant, const Source& parent)
    : Source(file, {.variant = std::move(variant)}) {
    for (const fs::path& root : parent.folders_.roots()) folders_.permit(root);
}

std::string_view Source::plain_text() { return decode(file_, bytes_); }

std::string_view Source::prepare_text(const fs::path& name, FileBytes& bytes) {
    const std::string_view content = decode(name, bytes);
    if (replace_decimal_commas(bytes))
        warn(fmt::format("commas in the numbers of \"{}\" are read as decimal points",
                         name.filename().string()));
    return content;
}

Source::Search Source::search(const std::string& reference, const fs::path& folder) {
    std::error_code error;
    const fs::path base = fs::canonical(home_ / folder / ".", error);
    if (error) return {};
    const fs::path written = reference;
    const AssetFolders::Place place = folders_.follow(base, written);
    const bool absolute = is_absolute_anywhere(reference);
    if (place.outcome == Outcome::found || (place.outcome == Outcome::outside && !absolute)) return {place};

    // A model that was moved names folders that are gone, and downloads often gather their images in one.
    const fs::path name = written.filename();
    for (const fs::path& shorter : {written.parent_path().filename() / name, name, "textures" / name}) {
        if (shorter == written) continue;
        for (const fs::path& start : {base, folders_.roots().front()}) {
            const AssetFolders::Place other = folders_.follow(start, shorter);
            if (other.outcome == Outcome::found) return {other, true};
        }
    }
    return {place};
}

fs::path Source::locate(std::string_view reference, const fs::path& folder) {
    if (!is_file_name(reference)) throw Error(fmt::format("{} is not a file name", in_quotes(reference)));
    const auto refuse = [&](std::string_view cause) {
        throw Error(fmt::format("\"{}\" {}", reference, cause));
    };
    if (is_trusted && folder.empty()) {
        std::error_code error;
        fs::path file = fs::canonical(reference, error);
        if (!fs::is_regular_file(file, error))
            throw Error(fmt::format("cannot find the file \"{}\"", reference));
        if (extension_of(file) == ".toml")
            folders_.permit(file.parent_path());  // Its own references come here.
        return file;
    }
    const std::string path = as_local_path(reference);
    if (is_url(path)) refuse("is a URL, and models are never read from the network");
    if (folders_.roots().empty())
        refuse("is not read, as the model has no folder; --asset-root gives it one");
    const auto [place, moved] = search(path, folder);
    if (place.outcome == Outcome::outside)
        refuse("is outside the model's folder; --asset-root widens what a model may read");
    if (place.outcome == Outcome::missing) throw Error(fmt::format("cannot find the file \"{}\"", reference));
    if (moved || place.other_case) {
        const std::string_view fault = !moved                       ? "is spelt in another case on disk"
                                       : is_absolute_anywhere(path) ? "is an absolute path"
                                                                    : "is not there";
        warn(fmt::format(R"("{}" {}; using "{}")", reference, fault,
                         place.path.lexically_relative(folders_.roots().front()).string()));
    }
    return place.path;
}

void Source::add_file(const fs::path& file) {
    if (assets_.insert(file.native()).second) scene.files.push_back(file);
}

fs::path Source::find_asset(std::string_view reference, const fs::path& folder) {
    fs::path asset = locate(reference, folder);
    add_file(asset);
    return asset;
}

std::optional<fs::path> Source::find_folder(std::string_view reference, const fs::path& folder) {
    if (!is_file_name(reference)) return std::nullopt;
    std::error_code error;
    fs::path found;
    if (is_trusted && folder.empty()) {
        found = fs::canonical(reference, error);
        if (fs::is_directory(found, error)) folders_.permit(found);
    } else if (!folders_.roots().empty()) {
        const AssetFolders::Place place =
            folders_.follow(fs::canonical(home_ / folder / ".", error), as_local_path(reference));
        found = place.outcome == Outcome::outside ? locate(reference, folder) : place.path;
    }
    return fs::is_directory(found, error) ? std::optional(found) : std::nullopt;
}

void Source::mention(std::string_view reference, const fs::path& folder) {
    if (folders_.roots().empty() || !is_file_name(reference)) return;
    const std::string path = as_local_path(reference);
    const fs::path base = fs::absolute(home_ / folder / ".");
    if (const AssetFolders::Place place = search(path, folder).place; place.outcome == Outcome::found) {
        add_file(place.path);
    } else if (!is_absolute_anywhere(path)) {
        add_file(base / path);
    }
    add_file(base / fs::path(path).filename());  // A file of that name would be taken for it.
}

uint32_t Source::read_image(const fs::path& file, std::string_view name) {
    const Buffer<std::byte> content =
        read_file(file, std::min(limits::texture_file_bytes, limits::all_texture_file_bytes - image_bytes_));
    image_bytes_ += content.size();
    scene.images.push_back({std::string(name), {content.begin(), content.end()}});
    return uint32_t(scene.images.size() - 1);
}

std::optional<uint32_t> Source::add_image(std::string_view reference, const fs::path& folder) {
    mention(reference, folder);
    try {
        const fs::path asset = find_asset(reference, folder);
        if (!images_.contains(asset)) images_.emplace(asset, read_image(asset, reference));
        return images_[asset];
    } catch (const Error& error) {
        warn(fmt::format("a texture is left out: {}", error.what()));
        return std::nullopt;
    }
}

void Source::warn(std::string_view message) {
    std::vector<std::string>& warnings = scene.warnings;
    if (warnings.size() > max_warnings) return;
    std::string line = printable(message.substr(0, max_warning_length));
    if (std::ranges::find(warnings, line) != warnings.end()) return;
    warnings.push_back(warnings.size() < max_warnings ? std::move(line) : "further warnings are left out");
}

}  // namespace halation
