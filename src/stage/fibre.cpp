// The fits are those of Chiang et al. 2016, "A Practical and Controllable Hair and Fur Model for Production
// Path Tracing".
#include "stage/fibre.h"

#include <glm/exponential.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace halation {
namespace {

// A mass of hair has the colour c if each absorbs (ln c / this)^2 along its radius. Their equation 9.
double dye_depth(const Fibre& fibre) {
    const double b = fibre.azimuthal_roughness;
    return 5.969 + b * (-0.215 + b * (2.532 + b * (-10.73 + b * (5.574 + b * 0.245))));
}

StageFibre::Lobe make_fibre_lobe(double shift, double variance, double scale) {
    return {float(std::sin(shift)),
            float(std::cos(shift)),
            float(variance),
            float(scale / (2 * std::numbers::pi)),
            float(std::exp(-2 / variance)),
            float(std::tanh(std::numbers::pi / (2 * scale)))};
}

// Of light that the medulla has scattered at least once, on a chord of the mean length. The number of turns
// is Poisson's, and each multiplies the mean cosine by the anisotropy.
double scattered_cosine(const Fibre& fibre) {
    const double turns = std::max(fibre.medulla_scattering * fibre.medulla * std::numbers::pi / 2, 1e-6);
    return std::max(std::expm1(turns * fibre.medulla_anisotropy) / std::expm1(turns), 0.02);
}

}  // namespace

StageFibre stage_fibre(const Fibre& fibre, float blur) {
    constexpr double pi = std::numbers::pi;
    const double m = std::max(fibre.roughness, 0.02f), n = std::max(fibre.azimuthal_roughness, 0.02f);
    const double variance = std::pow(0.726 * m + 0.812 * m * m + 3.7 * std::pow(m, 20), 2);
    const double scale =
        std::hypot(std::sqrt(pi / 8) * (0.265 * n + 1.194 * n * n + 5.372 * std::pow(n, 22)), blur);
    // Marschner et al. 2003, table 1: TT and TRT shift the other way, by a half and by three halves.
    const double shift = -2 * glm::radians(double(fibre.tilt));
    // The spreads that have that mean cosine: von Mises and Fisher's along the fibre, and a logistic around.
    const double c = scattered_cosine(fibre), along = (1 - c * c) / (c * (3 - c * c)),
                 around = std::sqrt(scale * scale + 6 / (pi * pi) * (1 - c) / c);
    return {
        .lobes = {make_fibre_lobe(shift, variance, scale), make_fibre_lobe(-shift / 2, variance / 4, scale),
                  make_fibre_lobe(-1.5 * shift, 4 * variance, scale), make_fibre_lobe(0, 4 * variance, scale),
                  make_fibre_lobe(0, variance / 4 + along, around),
                  make_fibre_lobe(0, 4 * variance + along, around)},
        .lobe_count = fibre.medulla > 0 ? fibre_lobe_count : lobe_tts,
        .ior = fibre.ior,
        .cuticle_layers = fibre.cuticle_layers,
        .medulla = fibre.medulla,
        .medulla_scattering = fibre.medulla_scattering * std::numbers::log2e_v<float>,
        .dye = float(std::numbers::ln2 / std::pow(dye_depth(fibre), 2)),
        .blurred = nullptr};
}

Material as_dyed(const Material& material) {
    const Fibre& fibre = *material.fibre;
    // d'Eon et al. 2011, "An Energy-Conserving Hair Reflectance Model", section 6.1.
    const Vec3d melanin = Vec3d(0.419, 0.697, 1.37) * double(fibre.eumelanin) +
                          Vec3d(0.187, 0.4, 1.05) * double(fibre.pheomelanin);
    const Vec3d dyed = log(clamp(Vec3d(material.color), 1e-12, 1.0));
    Material hair{.name = material.name,
                  .color = exp(-sqrt(dyed * dyed + melanin * std::pow(dye_depth(fibre), 2))),
                  .alpha = material.alpha,
                  .specular = 0,
                  .emission = material.emission,
                  .fibre = material.fibre,
                  .alpha_mode = material.alpha_mode,
                  .alpha_cutoff = material.alpha_cutoff,
                  .unlit = material.unlit,
                  .color_texture = material.color_texture,
                  .alpha_texture = material.alpha_texture,
                  .alpha_from_grey = material.alpha_from_grey,
                  .emission_texture = material.emission_texture};
    std::ranges::copy_if(material.patterns, std::back_inserter(hair.patterns), [](const Pattern& pattern) {
        return pattern.target == PatternTarget::color || pattern.target == PatternTarget::emission;
    });
    return hair;
}

}  // namespace halation
