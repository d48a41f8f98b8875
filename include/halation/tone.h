#pragma once

#include <cstdint>

namespace halation {

/// How light brighter than the display is brought into its range.
enum class Tonemap : uint8_t {
    neutral,  ///< Khronos PBR Neutral, which keeps materials' colours.
    aces,     ///< Filmic, with more contrast.
    none,     ///< Clips at 1.
};

}  // namespace halation
