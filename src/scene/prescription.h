#pragma once

#include <halation/lens.h>

#include <string>

#include "scene/lens_faces.h"

namespace halation {

// What is wrong with one surface by itself, if anything.
[[nodiscard]] std::optional<std::string> fault_of(const LensSurface& surface);

// With the film `film_gap` behind the last vertex: the height on it of a chief ray whose slope is 1. A
// pinhole camera of that depth sees what the lens does.
[[nodiscard]] double pinhole_depth(const Prescription& lens, double film_gap);

// In the order that a ray from that film meets them.
[[nodiscard]] std::vector<LensFace> faces_from_film(const Prescription& lens, double film_gap);

}  // namespace halation
