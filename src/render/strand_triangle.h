#pragma once

#include "stage/triangle.h"

namespace halation::HALATION_TARGET {

// Stands in for load_triangle where the material is `on_strands`: a triangle that is tangent to the fibre,
// whose first corner is the hit. The ray's direction is of unit length.
// Returns the fibre's direction, from root to tip, and its radius.
HALATION_SHARED Float4 load_strand_triangle(const StageData& stage, const StageMaterial& material,
                                            Int instance, Int index, const Ray& ray,
                                            PlacedTriangle& triangle);

}  // namespace halation::HALATION_TARGET
