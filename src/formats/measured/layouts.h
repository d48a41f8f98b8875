#pragma once

#include <halation/measured.h>

#include <span>

namespace halation::brdf_files {

// These throw FileError, and leave it to fault_of to judge the shapes and values.
[[nodiscard]] MeasuredBrdf read_merl(std::span<const std::byte> bytes, const std::filesystem::path& name);
[[nodiscard]] MeasuredBrdf read_rgl(std::span<const std::byte> bytes, const std::filesystem::path& name);

[[nodiscard]] std::vector<std::byte> write_merl(const MeasuredBrdf& measured);
[[nodiscard]] std::vector<std::byte> write_rgl(const MeasuredBrdf& measured);

// What a reflectance at each of these rising wavelengths, in nanometres, adds to its linear sRGB under D65.
// It runs straight between them, and level beyond the ends.
[[nodiscard]] std::vector<Vec3f> shares_of_wavelengths(std::span<const float> wavelengths);

}  // namespace halation::brdf_files
