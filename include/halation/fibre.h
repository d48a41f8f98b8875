#pragma once

// Hair and fur: their shapes, and how they scatter light. See docs/hair.md.
#include <halation/mesh.h>

#include <optional>
#include <span>

namespace halation {

/// A hair, as a cylinder of tinted glass. It is the `fibre` of a Material, whose `color` dyes it on top of
/// any melanin: make that white for natural hair.
struct Fibre {
    float eumelanin = 0;               ///< From 0 to 20: 0.3 is blond, 1.3 brown and 8 black.
    float pheomelanin = 0;             ///< From 0 to 20: the pigment of red hair.
    float roughness = 0.3f;            ///< From 0 to 1: how long its highlights are.
    float azimuthal_roughness = 0.3f;  ///< From 0 to 1: how far light spreads around it.
    float tilt = 2;  ///< Of its scales, in degrees. It moves the highlight towards the root.
    float ior = 1.55f;
    float medulla = 0;                ///< From 0 to 1: the radius of fur's scattering core, over the hair's.
    float medulla_scattering = 2;     ///< How often light is scattered there, along one radius of the hair.
    float medulla_anisotropy = 0.4f;  ///< From 0 to 0.95: the mean cosine of those turns.
    float cuticle_layers = 1;         ///< From 0.1 to 10. More of them reflect more.
};

/// Strands through `points`, each from its root to its tip. `sizes` says how many points each has.
/// `widths` has one value for each point, or one for all.
/// Throws std::invalid_argument if the counts disagree, or a strand has fewer than two points.
[[nodiscard]] Mesh make_strands(std::vector<Vec3f> points, std::span<const uint32_t> sizes,
                                std::vector<float> widths);

/// Lengths are in the units of the mesh that the hair grows on.
struct HairOptions {
    int count = 10'000;
    std::optional<float> length;  ///< Default: a tenth of the diagonal of the mesh's bounds.
    std::optional<float> width;   ///< At the root. Default: a hundredth of `length`.
    float taper = 0.8f;           ///< From 0 to 1: the share of the width that is gone at the tip.
    float droop = 0.3f;           ///< How fast it bends towards `down`. At 3 it hangs.
    Vec3f down{0, -1, 0};
    float frizz = 0.15f;          ///< From 0 to 1: how much the strands differ in length and direction.
    float curl = 0;               ///< Turns of a helix, from root to tip.
    float curl_radius = 0.06f;    ///< Of that helix, as a share of `length`.
    float clumping = 0;           ///< From 0 to 1: how far the tips of neighbours draw together.
    int clump_size = 60;          ///< Strands in a clump, on average.
    std::optional<int> segments;  ///< In each strand. Default: 8, and 8 more for each turn of `curl`.
    uint32_t seed = 0;
};

/// Strands whose roots are spread evenly over the triangles of `skin`, and which set out along its normals.
/// Each has the texture coordinates, colour and joints of its root. They pass through whatever is in their
/// way. The result is the same for any thread count.
/// Throws std::invalid_argument if an option is out of range, or `skin` has no area.
[[nodiscard]] Mesh grow_hair(const Mesh& skin, const HairOptions& options = {});

}  // namespace halation
