#pragma once

// What layers and finished pictures need of a view that has optics.
#include "render/film.h"
#include "stage/rays.h"

namespace halation {
struct View;
}

namespace halation::HALATION_TARGET {

// Through the middle of the aperture, for layers. The second is as camera_ray has it, but in a panorama its
// direction is of unit length.
Sightline central_sightline(const RayGrid& grid, Float x, Float y);
PixelRay central_ray(const RayGrid& grid, Float x, Float y);

// What a pixel's layers see, with optics or without.
HALATION_INLINE Sightline layer_sightline(const RayGrid& grid, Float x, Float y) {
    return grid.optics ? central_sightline(grid, x, y) : sightline(grid, x, y);
}

// Adds to a finished picture what the optics do besides: they blur the sky behind it, and darken its corners.
void finish_optics(Negative& picture, const StageEnvironment& sky, const View& view, const Film& film);

}  // namespace halation::HALATION_TARGET
