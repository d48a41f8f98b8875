#pragma once

#include <map>

#include "formats/gltf/accessors.h"

namespace halation::gltf {

// By Subject, and by an item's index in the file: its indices in the scene. What is unused has none, and a
// camera or a light has one for each node that holds it.
using Copies = std::array<std::multimap<uint64_t, uint32_t>, 4>;

// Adds an animation for each of the file's animations, to a scene that is otherwise complete. A channel that
// cannot be read is left out, with a warning.
void read_animations(const Copies& copies, Accessors& accessors, Document& document);

}  // namespace halation::gltf
