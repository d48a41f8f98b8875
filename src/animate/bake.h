#pragma once

#include <halation/scene.h>

namespace halation {

// The scene's animations in glTF's terms. They have only tracks, one for each property, which are stepped,
// linear or cubic, with no timing, and with times that rise from 0 or later even as floats. A node's morph
// weights share a track, and a material's color and alpha their keys. Whatever is otherwise is sampled.
// Throws Error if that would pass limits::animation_numbers.
[[nodiscard]] std::vector<Animation> baked_animations(const Scene& scene);

}  // namespace halation
