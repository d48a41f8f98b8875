#pragma once

#include "render/kernels.h"
#include "render/raster_frame.h"

namespace halation {

// Draws a frame, and before it the pictures that its glass shows: one without glass, and then with the glass
// that stands behind other glass. Returns whether anything showed.
bool rasterize(const Kernels& kernels, RasterFrame frame);

}  // namespace halation
