#pragma once

#include <halation/scene.h>

namespace halation::simulate {

// Of all that decides how a valid scene's bodies move with this animation. Materials, lights, cameras and
// settings do not count.
[[nodiscard]] uint64_t fingerprint_of(const Scene& scene, uint32_t animation);

[[nodiscard]] uint64_t checksum_of(std::string_view bytes, uint64_t of_earlier_bytes = 0);

}  // namespace halation::simulate
