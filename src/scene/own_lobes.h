#pragma once

// The rules for the two kinds of material whose lobes glTF lacks: conductors and measured BRDFs.
#include <halation/measured.h>

namespace halation {

inline constexpr float largest_index = 1e4f;  // Of a conductor. Its fourth power must fit in a float.

namespace brdf_limits {
inline constexpr uint64_t file_bytes = uint64_t{1} << 29;
inline constexpr uint32_t views = 128;        // Of each of phi_i and theta_i.
inline constexpr uint32_t side = 4096;        // Of any grid, and the wavelengths of a spectrum.
inline constexpr uint32_t values = 1U << 25;  // In a grid, whose words kernels count in 32 bits.
inline constexpr float value = 1e15f;         // The product of two must fit in a float.
inline constexpr size_t formulas = 64;        // In a scene file. Each table takes 23 MB.
}  // namespace brdf_limits

// How many times an RGL table's range of phi_i goes into a turn. The rest follows by symmetry.
[[nodiscard]] int symmetry_of(const MeasuredBrdf& measured);

// Puts back the defaults of all that a measured BRDF takes the place of, and names the members that changed.
std::vector<std::string_view> remove_layers(Material& material);
[[nodiscard]] std::string why_not_measured(std::string_view layer);

// What is wrong, starting with the member's name; nothing if all is well.
[[nodiscard]] std::optional<std::string> fault_of(const Conductor& conductor);
[[nodiscard]] std::optional<std::string> fault_of(const MeasuredBrdf& measured);

}  // namespace halation
