#pragma once

#include <cstdint>

namespace halation {

/// How light brighter than the display is brought into its range.
enum class Tonemap : uint8_t {
    neutral,  ///< Khronos PBR Neutral, which keeps materials' colours.
    aces,     ///< Filmic, with more contrast.
    none,     ///< Clips at 1.
};

/// The temperature of a black body, for the colour of its glow.
struct Kelvin {
    static constexpr double least = 500, most = 1e6;
    double degrees = 6504;

    bool operator==(const Kelvin&) const = default;
};

}  // namespace halation
