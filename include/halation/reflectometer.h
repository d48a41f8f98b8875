#pragma once

// A virtual gonioreflectometer. It lays a material flat, facing +Z with its grain along +X, and reads it with
// the path tracer's own code. Textures, patterns, alpha and emission play no part.
// Each function throws std::invalid_argument for a material that is unsound, or that has no BRDF: one that is
// unlit, or is only hair or a medium.
#include <halation/job.h>
#include <halation/measured_file.h>

namespace halation {

/// The BRDF, per steradian, for each pair of directions; they need not be of unit length. It is 0 if either
/// is below the surface.
[[nodiscard]] std::vector<Vec3f> evaluate_brdf(const Material& material, std::span<const Vec3f> to_eye,
                                               std::span<const Vec3f> to_light);

/// What it reflects, as a table. MERL's layout cannot hold an anisotropic material.
[[nodiscard]] MeasuredBrdf tabulate(const Material& material, BrdfLayout layout = BrdfLayout::rgl);

struct Reflectance {
    std::string name;
    std::vector<double> angles;      ///< Of the eye from the normal towards +X, in degrees: 0, 5, ... 85.
    std::vector<Vec3d> reflected;    ///< For each, the share of an even sky that is reflected: the albedo.
    std::vector<Vec3d> transmitted;  ///< Likewise of the light that glass lets through.
    double energy = 0;               ///< The largest sum of those two. Above 1, the material makes light.
    /// How far f(a, b) and f(b, a) differ, as a share of all that is reflected. It is 0 in nature.
    double reciprocity_error = 0;

    std::vector<double> lobe_angles;  ///< Of the eye, as `angles`.
    /// For each of those, the BRDF with the light in the same plane, at even steps from the horizon on the
    /// eye's side to the opposite one.
    std::vector<std::vector<Vec3f>> lobes;
    std::vector<std::string> warnings;  ///< Of what was left out.
};

[[nodiscard]] Reflectance measure(const Material& material);

/// A plot of the lobes and the albedo, as SVG.
[[nodiscard]] std::string plot(const Reflectance& reflectance);

/// What `halation measure` does.
struct MeasureJob {
    std::filesystem::path input;  ///< A model, a scene file, or a measured BRDF.
    LoadOptions load;
    std::string material;                        ///< A name or an index, if the input has several.
    std::vector<std::filesystem::path> outputs;  ///< Tables, as .bsdf or .binary, and plots, as .svg.
    bool strict = false;                         ///< Any warning fails it.
};

struct MeasureReport {
    Report report;
    Reflectance reflectance;
};

/// Throws std::invalid_argument, before any work, for an output of another kind.
[[nodiscard]] MeasureReport run(const MeasureJob& job);

}  // namespace halation
