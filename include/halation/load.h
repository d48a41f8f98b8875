#pragma once

#include <halation/scene.h>

#include <filesystem>

namespace halation {

struct LoadOptions {
    /// A model may refer only to files under its own folder, or under this one.
    std::filesystem::path asset_root;
};

/// Reads a .gltf, .glb, .obj, .ply or .stl file. Every index in the result is in range.
/// Throws FileError if the file is missing, cut short or malformed.
[[nodiscard]] Scene load(const std::filesystem::path& file, const LoadOptions& options = {});

}  // namespace halation
