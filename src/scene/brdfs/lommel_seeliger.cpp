// Light that is scattered once, evenly, in a deep layer of grains (Hapke 2012, "Theory of Reflectance and
// Emittance Spectroscopy").
#include "scene/brdfs/brdfs.h"

namespace halation {
namespace {

BrdfFormula lommel_seeliger_formula(std::span<const double> values) {
    return [scale = float(values[0] / (4 * std::numbers::pi))](const Vec3f& eye, const Vec3f& light) {
        return Vec3f(scale / (eye.z + light.z));
    };
}

}  // namespace

NamedBrdf lommel_seeliger() {
    return {"lommel-seeliger",
            "Dark dust, as on the Moon or an asteroid. When full, its disc is even to the rim.",
            {{"albedo", 1, 0, 1, "The share of the light that one grain scatters."}},
            lommel_seeliger_formula};
}

}  // namespace halation
