#pragma once

#include <halation/spectrum_file.h>

#include <cstddef>

namespace halation {

// As load_spectrum. `file` is for messages.
[[nodiscard]] Spectrum read_spectrum(const std::filesystem::path& file, std::span<const std::byte> bytes,
                                     SpectrumKind kind, std::string_view column = {});

}  // namespace halation
