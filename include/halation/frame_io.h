#pragma once

// Frames, with their layers, as files. docs/layers.md says how each format holds them.
#include <halation/image_bytes.h>
#include <halation/render.h>

namespace halation {

struct SaveOptions {
    /// A PNG of depth or distance counts this many for each unit of the scene: millimetres, for metres.
    double depth_scale = 1000;
};

/// Throws std::invalid_argument.
void check(const SaveOptions& options);

struct Saved {
    std::vector<std::filesystem::path> files;  ///< As files_for gives them.
    std::vector<std::string> warnings;
};

/// Which image a frame needs to be saved under this name: `linear` for .npz, .exr and .npy, and `color` for
/// .png, .jpg and .webp. Throws std::invalid_argument for any other.
[[nodiscard]] Pixels pixels_for(const std::filesystem::path& file);

/// `file`, then a side file such as NAME.depth.png for each layer, unless `file` is an .npz or .exr and holds
/// them itself.
[[nodiscard]] std::vector<std::filesystem::path> files_for(const std::filesystem::path& file,
                                                           std::span<const std::string> layers);

/// Writes the picture and every layer. Throws std::invalid_argument if the frame lacks the image that
/// pixels_for names, and FileError if a file cannot be written. A value that does not fit its 16-bit PNG is a
/// FileError too, and then nothing is written.
Saved save(const Frame& frame, const std::filesystem::path& file, const SaveOptions& options = {});

/// The bytes of the first of those files, for an extension such as "npz" or ".npz".
[[nodiscard]] std::string encode(const Frame& frame, std::string_view extension);

/// Lays a picture with a transparent background over a photograph, mixing them as light. Where the picture is
/// clear, the photograph's pixels come back exactly, and where it is opaque, its own.
/// Throws std::invalid_argument if their sizes differ.
[[nodiscard]] ColorImage composite(const ColorImage& picture, const ColorImage& photograph);

}  // namespace halation
