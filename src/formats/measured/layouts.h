#pragma once

#include <halation/measured.h>

#include <span>

namespace halation::brdf_files {

// These throw Error, and leave it to fault_of to judge the shapes and values.
[[nodiscard]] MeasuredBrdf read_merl(std::span<const std::byte> bytes);
[[nodiscard]] MeasuredBrdf read_rgl(std::span<const std::byte> bytes);

[[nodiscard]] std::vector<std::byte> write_merl(const MeasuredBrdf& measured);
[[nodiscard]] std::vector<std::byte> write_rgl(const MeasuredBrdf& measured);

}  // namespace halation::brdf_files
