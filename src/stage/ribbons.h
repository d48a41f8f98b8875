#pragma once

#include "stage/stage.h"
#include "stage/view.h"

namespace halation {

// Adds ribbons that face the camera, as wide as the stage's fibres. The stage has strands with their Thicket,
// and no strokes yet. Where a material has a fibre, and shading is not classic, a ribbon's normals hold its
// tangents.
void draw_ribbons(Stage& stage, const View& view);

}  // namespace halation
