#pragma once

// Rules that all outputs share: their names, whether they are there, and what they can hold.
#include <halation/frame_io.h>

#include "image/codecs.h"
#include "jobs/inputs.h"

namespace halation {

// With a background that the format can hold.
[[nodiscard]] RenderOptions options_for(OutputFormat format, RenderOptions options);

// As 0007; all of a series have the same length.
[[nodiscard]] std::string frame_number(size_t index, size_t count);

// As files_for, but also for a video and for "-".
[[nodiscard]] std::vector<std::filesystem::path> files_of(const std::filesystem::path& output,
                                                          std::span<const std::string> layers);

// NAME.partial.EXT, or with more of those if that is taken.
[[nodiscard]] std::filesystem::path partial_name(std::filesystem::path output, const IsProtected& is_taken);

// Whether it is a file with something in it.
[[nodiscard]] bool is_there(const std::filesystem::path& output);

// For each picture, whether it is there with all its layers.
[[nodiscard]] std::vector<bool> which_are_there(std::span<const std::filesystem::path> pictures,
                                                std::span<const std::string> layers);

// Throws FileError if one of these, or one of their layers' files, is a source.
void spare(const IsProtected& is_source, std::span<const std::filesystem::path> pictures,
           std::span<const std::string> layers);

}  // namespace halation
