#pragma once

// A scene to the files of a model.
#include <halation/convert.h>

#include "core/buffer.h"

namespace halation {

// Whether a model can be saved under this name.
[[nodiscard]] bool is_model_format(const std::filesystem::path& file);
// Those extensions, for a message.
[[nodiscard]] std::string model_formats();
// Throws std::invalid_argument if it cannot.
void check_model_format(const std::filesystem::path& file);

// As `save`. `approve` gets the warnings before anything is written, and may throw.
SavedModel save_if(const Scene& scene, const std::filesystem::path& file,
                   const std::function<void(std::span<const std::string>)>& approve);

struct EncodedModel {
    Buffer<std::byte> bytes;
    std::vector<std::string> warnings;
};

// What `save` would write to a .glb file, and with the same errors. Viewers are told to make no mipmaps of
// the `unmipped` image.
[[nodiscard]] EncodedModel glb_of(const Scene& scene, const std::filesystem::path& file,
                                  std::optional<uint32_t> unmipped);

}  // namespace halation
