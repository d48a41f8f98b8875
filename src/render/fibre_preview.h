#pragma once

// Hair for the rasterizer and Whitted. Light that reaches a fibre straight from a lamp gets the path tracer's
// lobes. The rest is estimated from how many fibres lie around it, after Zinke et al. 2008, "Dual Scattering
// Approximation for Fast Multiple Scattering in Hair": what they scatter forwards keeps its course, and what
// they scatter back goes to and fro until it is absorbed or gets out.
#include "shade/fibre.h"
#include "shade/shadow_data.h"
#include "stage/data.h"
#include "stage/hits.h"
#include "stage/thicket.h"

namespace halation::HALATION_TARGET {

// A vector of fibres, each averaged across its width.
class FibrePreview {
public:
    FibrePreview(const StageData& stage, const StageFibre& fibre, Float3 position, Float3 tangent,
                 Float3 to_eye, Float3 color);

    // What they send to the eye of a light that nothing shadows.
    [[nodiscard]] Float3 direct(const StageLight& light) const;
    // The share of that light which passes between the other fibres.
    [[nodiscard]] Float unshadowed(const StageLight& light) const;
    // What they send of the sky, and of all lights by way of other fibres.
    [[nodiscard]] Float3 indirect() const;

private:
    [[nodiscard]] Float3 passing(Float depth) const;

    const StageData& stage_;
    Float3 position_, tangent_, to_eye_, sideways_;
    Depths depths_;
    Float depth_scale_;
    FibreLobes lobes_[2];
    Float3 mirrored_, forwards_, backwards_;  // Shares of the light.
};

// As DirectShader::shade, for ribbons whose material has a fibre.
void shade_ribbons(const StageData& stage, const ShadowData& shadows, const HitBatch& hits,
                   const RayGrid& rays, Float3* radiance, Float* alpha);

}  // namespace halation::HALATION_TARGET
