#include "formats/source.h"

#include <halation/error.h>

#include <fmt/format.h>
#include <strings.h>

#include <algorithm>
#include <climits>

#include "core/files.h"

namespace halation {
namespace {

namespace fs = std::filesystem;

constexpr size_t max_warnings = 100;
constexpr size_t max_warning_length = 1000;

// The entry of `folder` that Windows would open as `name`, or `name` itself unless there is exactly one.
fs::path match_case(const fs::path& folder, const fs::path& name) {
    std::error_code error;
    if (fs::exists(folder / name, error)) return name;
    std::vector<fs::path> matches;
    for (fs::directory_iterator entry(folder, error); entry != fs::directory_iterator();
         entry.increment(error)) {
        fs::path candidate = entry->path().filename();
        if (strcasecmp(candidate.c_str(), name.c_str()) == 0) matches.push_back(std::move(candidate));
    }
    return matches.size() == 1 ? matches.front() : name;
}

fs::path join_ignoring_case(fs::path folder, const fs::path& path) {
    for (const fs::path& name : path) folder /= match_case(folder, name);
    return folder;
}

// "/home/me/a.png", "C:/Users/me/a.png" or "file:///a.png": a place on the machine that wrote the model.
bool is_absolute_anywhere(std::string_view path) {
    return path.starts_with('/') || path.starts_with("file:") || (path.size() > 1 && path[1] == ':');
}

bool is_file_name(std::string_view text) {
    return text.size() <= PATH_MAX && text.find('\0') == std::string_view::npos;
}

std::string with_forward_slashes(std::string_view path) {
    std::string text(path);
    std::ranges::replace(text, '\\', '/');
    return text;
}

}  // namespace

Source::Source(const fs::path& file, const LoadOptions& options)
    : file_(file), bytes_(read_file(file)), home_(".") {
    scene.files.push_back(file);
    add_root(file.parent_path() / ".");
    add_root(options.asset_root);
}

Source::Source(std::span<const std::byte> bytes, fs::path name, const LoadOptions& options)
    : file_(std::move(name)), bytes_(bytes.size()), home_(options.asset_root) {
    std::ranges::copy(bytes, bytes_.begin());
    add_root(options.asset_root);
}

void Source::add_root(const fs::path& root) {
    if (root.empty()) return;
    std::error_code error;
    roots_.push_back(fs::canonical(root / ".", error));
    if (error) throw FileError(root, fmt::format("cannot read assets from here: {}", error.message()));
}

bool Source::permits(const fs::path& canonical) const {
    return std::ranges::any_of(roots_, [&](const fs::path& root) {
        return std::ranges::mismatch(root, canonical).in1 == root.end();
    });
}

std::optional<fs::path> Source::permitted_file(const fs::path& path) const {
    std::error_code error;
    fs::path canonical = fs::canonical(path, error);
    if (error || !permits(canonical) || !fs::is_regular_file(canonical, error)) return std::nullopt;
    return canonical;
}

fs::path Source::locate(std::string_view reference, const fs::path& folder) {
    if (!is_file_name(reference)) {
        throw Error(fmt::format("\"{}\" is not a file name", reference.substr(0, 80)));
    }
    const std::string text = with_forward_slashes(reference);
    const bool absolute = is_absolute_anywhere(text);
    if (!absolute && text.find("://") != std::string::npos) {
        throw Error(fmt::format("\"{}\" is a URL, and models are never read from the network", reference));
    }
    if (roots_.empty()) {
        throw Error(fmt::format("\"{}\" is not read, as the model has no folder; --asset-root gives it one",
                                reference));
    }
    const fs::path base = fs::absolute(home_ / folder / ".");
    const fs::path written = text;
    if (const auto found = permitted_file(base / written)) return *found;

    // This only chooses the message, which must not tell whether a forbidden file exists.
    std::error_code error;
    const fs::path target = fs::weakly_canonical(base / written, error);
    const bool inside = permits(error ? (base / written).lexically_normal() : target);
    if (const auto found = inside ? permitted_file(join_ignoring_case(base, written)) : std::nullopt) {
        warn(fmt::format(R"("{}" is spelt in another case on disk; using "{}")", reference,
                         found->lexically_relative(roots_.front()).string()));
        return *found;
    }
    if (absolute) {
        if (const auto found = permitted_file(join_ignoring_case(roots_.front(), written.filename()))) {
            warn(fmt::format(R"("{}" is an absolute path; using "{}" from the model's folder)", reference,
                             found->filename().string()));
            return *found;
        }
    }
    if (inside) throw Error(fmt::format("cannot find the file \"{}\"", reference));
    throw Error(fmt::format("\"{}\" is outside the model's folder; --asset-root widens what a model may read",
                            reference));
}

void Source::add_file(const fs::path& file) {
    if (assets_.insert(file).second) scene.files.push_back(file);
}

fs::path Source::find_asset(std::string_view reference, const fs::path& folder) {
    fs::path asset = locate(reference, folder);
    add_file(asset);
    return asset;
}

void Source::mention(std::string_view reference, const fs::path& folder) {
    if (roots_.empty() || !is_file_name(reference)) return;
    const fs::path written = with_forward_slashes(reference);
    const fs::path base = fs::absolute(home_ / folder / ".");
    const fs::path relative = is_absolute_anywhere(written.native()) ? written.filename() : written;
    add_file(permitted_file(join_ignoring_case(base, relative)).value_or(base / relative));
    add_file(base / written.filename());  // Downloads often lose their folders.
}

std::optional<uint32_t> Source::add_image(std::string_view reference, const fs::path& folder) {
    mention(reference, folder);
    try {
        const fs::path asset = find_asset(reference, folder);
        if (!images_.contains(asset)) {
            const Buffer<std::byte> content = read_file(asset);
            images_[asset] = uint32_t(scene.images.size());
            scene.images.push_back({std::string(reference), {content.begin(), content.end()}});
        }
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
