// Oren and Nayar 1994, "Generalization of Lambert's Reflectance Model": their qualitative model.
#include <algorithm>

#include "scene/brdfs/brdfs.h"

namespace halation {
namespace {

BrdfFormula oren_nayar_formula(std::span<const double> values) {
    const auto variance = float(std::pow(glm::radians(values[0]), 2));
    const float a = 1 - 0.5f * variance / (variance + 0.33f), b = 0.45f * variance / (variance + 0.09f);
    return [a, b](const Vec3f& eye, const Vec3f& light) {
        // The paper's cos(phi) sin(alpha) tan(beta), without the angles.
        const float backwards = std::max(eye.x * light.x + eye.y * light.y, 0.f) / std::max(eye.z, light.z);
        return Vec3f((a + b * backwards) * std::numbers::inv_pi_v<float>);
    };
}

}  // namespace

NamedBrdf oren_nayar() {
    return {
        "oren-nayar",
        "Rough and matte, as clay or plaster. It looks flat when lit from the camera.",
        {{"slope", 20, 0, 60, "The standard deviation of its facets' slopes, in degrees. 0 is Lambert's."}},
        oren_nayar_formula};
}

}  // namespace halation
