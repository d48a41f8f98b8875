#pragma once

#include <halation/scene.h>

#include "core/buffer.h"

namespace halation {

struct EncodedModel {
    Buffer<std::byte> bytes;
    std::vector<std::string> warnings;
};

// What `save` would write to a .glb file, and with the same errors. Viewers are told to make no mipmaps of
// the `unmipped` image.
[[nodiscard]] EncodedModel glb_of(const Scene& scene, const std::filesystem::path& file,
                                  std::optional<uint32_t> unmipped);

}  // namespace halation
