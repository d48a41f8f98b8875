#pragma once

// MERL's .binary files and RGL's .bsdf files.
#include <halation/measured.h>

#include <span>

namespace halation {

/// The content tells which of the two it is. Spectra become linear sRGB under D65. Throws FileError.
[[nodiscard]] MeasuredBrdf load_measured(const std::filesystem::path& file);

/// The same from memory. `name` is for messages.
[[nodiscard]] MeasuredBrdf load_measured(std::span<const std::byte> bytes, const std::filesystem::path& name);

/// The layout that a name's extension stands for: .binary or .bsdf.
[[nodiscard]] std::optional<BrdfLayout> brdf_layout_of(const std::filesystem::path& file);

/// The bytes of its file. Throws std::invalid_argument if the table is unsound.
[[nodiscard]] std::vector<std::byte> encode(const MeasuredBrdf& measured);

/// Throws std::invalid_argument if the extension is not that of the table's layout, and FileError.
void save(const MeasuredBrdf& measured, const std::filesystem::path& file);

}  // namespace halation
