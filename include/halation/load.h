#pragma once

#include <halation/scene.h>

#include <filesystem>
#include <span>
#include <string_view>

namespace halation {

struct LoadOptions {
    /// A model may refer only to files under its own folder, or under this one.
    std::filesystem::path asset_root;
    /// One of a glTF file's sets of materials, by name or index. Empty for its default ones.
    std::string variant;
};

/// Reads a model of any kind in docs/formats.md, or a scene file. Every index in the result is in range.
/// Throws FileError if the file is missing, cut short or malformed.
[[nodiscard]] Scene load(const std::filesystem::path& file, const LoadOptions& options = {});

/// The same for a model in memory, of the kind that `extension` names, such as ".glb" or "glb". It has no
/// folder, so the files that it refers to are looked for under `asset_root`, and nowhere if that is empty.
[[nodiscard]] Scene load(std::span<const std::byte> bytes, std::string_view extension,
                         const LoadOptions& options = {});

/// Whether a file of this name, met in a folder, is a model. load() also tries some extensions that other
/// kinds of file share, such as .xml and .raw. A .toml file is one only if it has objects.
[[nodiscard]] bool is_model(const std::filesystem::path& file);

/// What Scene::files would be. For a model that cannot be read, those that it named before the fault.
[[nodiscard]] std::vector<std::filesystem::path> referenced_files(const std::filesystem::path& file,
                                                                  const LoadOptions& options = {});

}  // namespace halation
