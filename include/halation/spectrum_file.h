#pragma once

#include <halation/color.h>

#include <filesystem>

namespace halation {

/// Reads a table with a line for each wavelength, as docs/color.md describes. If it has several columns of
/// values, `column` is the heading of one, or its number counted from 1. Percentages become fractions.
/// Throws FileError.
[[nodiscard]] Spectrum load_spectrum(const std::filesystem::path& file, SpectrumKind kind,
                                     std::string_view column = {});

}  // namespace halation
