#pragma once

// The rules for fibres, which scenes, scene files and Python share.
#include <halation/fibre.h>

#include <string>
#include <string_view>

namespace halation {

namespace limits {
inline constexpr uint64_t fibre_segments = 50'000'000;  // In one scene, counting every instance.
inline constexpr int strand_segments = 4096;            // In one grown strand.
}  // namespace limits

template <class Owner>
struct FibreSetting {
    std::string_view name;
    float Owner::* member;
    float low, high;
    std::string_view help;
};

inline constexpr FibreSetting<Fibre> fibre_settings[]{
    {"eumelanin", &Fibre::eumelanin, 0, 20, "0.3 is blond, 1.3 brown and 8 black."},
    {"pheomelanin", &Fibre::pheomelanin, 0, 20, "The pigment of red hair."},
    {"roughness", &Fibre::roughness, 0, 1, "How long its highlights are."},
    {"azimuthal_roughness", &Fibre::azimuthal_roughness, 0, 1, "How far light spreads around it."},
    {"tilt", &Fibre::tilt, -15, 15, "Of its scales, in degrees. It moves the highlight towards the root."},
    {"ior", &Fibre::ior, 1.01f, 3, "The index of refraction."},
    {"medulla", &Fibre::medulla, 0, 1, "The radius of fur's scattering core, over the hair's."},
    {"medulla_scattering", &Fibre::medulla_scattering, 0, 100,
     "How often light is scattered there, along one radius of the hair."},
    {"medulla_anisotropy", &Fibre::medulla_anisotropy, 0, 0.95f, "The mean cosine of those turns."},
    {"cuticle_layers", &Fibre::cuticle_layers, 0.1f, 10, "More of them reflect more."}};

inline constexpr FibreSetting<HairOptions> hair_settings[]{
    {"taper", &HairOptions::taper, 0, 1, "The share of the width that is gone at the tip."},
    {"droop", &HairOptions::droop, 0, 100, "How fast it bends towards `down`. At 3 it hangs."},
    {"frizz", &HairOptions::frizz, 0, 1, "How much the strands differ in length and direction."},
    {"curl", &HairOptions::curl, 0, 100, "Turns of a helix, from root to tip."},
    {"curl_radius", &HairOptions::curl_radius, 0, 1, "Of that helix, as a share of `length`."},
    {"clumping", &HairOptions::clumping, 0, 1, "How far the tips of neighbours draw together."}};

// What is wrong, if anything, as in "roughness must be from 0 to 1".
[[nodiscard]] std::optional<std::string> fault_of(const Fibre& fibre);
[[nodiscard]] std::optional<std::string> fault_of(const HairOptions& options);
[[nodiscard]] std::optional<std::string> fault_of_widths(std::span<const float> widths);

[[nodiscard]] inline bool has_fibres(const Mesh& mesh) { return !mesh.widths.empty() && !mesh.lines.empty(); }

// With every optional member set, for a skin whose bounds have this diagonal.
[[nodiscard]] HairOptions with_defaults(HairOptions options, double diagonal);

// What a map does to widths: the root mean square of its stretches.
[[nodiscard]] inline double width_scale(const Mat3d& map) {
    return std::sqrt((dot(map[0], map[0]) + dot(map[1], map[1]) + dot(map[2], map[2])) / 3);
}

}  // namespace halation
