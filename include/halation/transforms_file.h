#pragma once

#include <halation/camera.h>

#include <filesystem>
#include <optional>
#include <vector>

namespace halation {

/// What a NeRF-style transforms.json holds.
struct Transforms {
    std::vector<Camera> cameras;
    /// One for each camera, or none. They start from the working folder, as any path does.
    std::vector<std::filesystem::path> pictures;
    /// Each one's depth map, or none.
    std::vector<std::filesystem::path> depth_maps;
    double depth_scale = 1000;  ///< Of those, as in SaveOptions.
};

/// Reads it as the Blender sets of NeRF, instant-ngp and nerfstudio write it. With `size`, the cameras are
/// scaled to that, which must have their shape. If the file gives no size, its first picture's is taken;
/// failing that, `size`, or else 1024 square. Throws FileError.
[[nodiscard]] Transforms read_transforms(const std::filesystem::path& file, std::optional<Size> size = {});

}  // namespace halation
