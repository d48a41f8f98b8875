#pragma once

#include <halation/scene.h>

#include <filesystem>

namespace halation {

struct LoadOptions {
    /// A model may refer only to files under its own folder, or under this one.
    std::filesystem::path asset_root;
    /// One of a glTF file's sets of materials, by name or index. Empty for its default ones.
    std::string variant;
};

/// Reads a .gltf, .glb, .obj, .ply or .stl file. Every index in the result is in range.
/// Throws FileError if the file is missing, cut short or malformed.
[[nodiscard]] Scene load(const std::filesystem::path& file, const LoadOptions& options = {});

/// What Scene::files would be. For a model that cannot be read, those that it named before the fault.
[[nodiscard]] std::vector<std::filesystem::path> referenced_files(const std::filesystem::path& file,
                                                                  const LoadOptions& options = {});

}  // namespace halation
