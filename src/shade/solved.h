#pragma once

#include "core/lane_vectors.h"
#include "stage/data.h"
#include "stage/hits.h"

namespace halation {
struct PatchLight;
}  // namespace halation

namespace halation::HALATION_TARGET {

// As DirectShader::shade, by the radiosity method's solution.
void shade_solved(const StageData& stage, const PatchLight& light, const HitBatch& hits, const RayGrid& rays,
                  Float3* radiance, Float* alpha);

}  // namespace halation::HALATION_TARGET
