#pragma once

#include "stage/triangle.h"

namespace halation::HALATION_TARGET {

// Stands in for load_triangle where the material is `on_field`: a tiny triangle that is tangent to the field
// at the hit, so that shading need not know of fields.
// The ray's direction is of unit length. Returns FieldTouch::slack.
HALATION_SHARED Float load_field_triangle(const StageData& stage, const StageMaterial& material, Mask lanes,
                                          Int instance, Int index, const Ray& ray, Float distance,
                                          bool needs_uv, PlacedTriangle& triangle);

}  // namespace halation::HALATION_TARGET
