#pragma once

#include <halation/scene.h>

#include <optional>
#include <string_view>

namespace halation {

enum class LightUnit : uint8_t {
    candela,  ///< Of a point light, or on a spot's axis.
    lux,      ///< Of a sun, on a surface that faces it.
    nits,     ///< Of an area light.
    lumens,   ///< All that a light sends out. Not for a sun.
    watts,    ///< The same, as radiated power.
};

inline constexpr std::array<std::string_view, 5> light_unit_names{"candela", "lux", "nits", "lumens",
                                                                  "watts"};

/// The Light::intensity at which a light of this kind, size and cone gives `amount`, if its colour has a
/// luminance of 1. `efficacy` is in lumens for each watt; the default is that of a white-hot body, 95.
/// Throws std::invalid_argument if the unit does not suit the kind.
[[nodiscard]] double intensity_for(const Light& light, double amount, LightUnit unit,
                                   std::optional<double> efficacy = {});

}  // namespace halation
