#pragma once

#include <halation/scene.h>

namespace halation {

// Throws FileError if the scene holds more than core/limits.h allows, or would once it was posed.
void check_limits(const Scene& scene, const std::filesystem::path& file);

}  // namespace halation
