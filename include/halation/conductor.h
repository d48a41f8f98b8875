#pragma once

// Metals by name. docs/materials.md says whose measurements they come from.
#include <halation/scene.h>

#include <string_view>

namespace halation {

/// In alphabetical order.
[[nodiscard]] std::vector<std::string_view> conductor_names();

/// Such as "gold" or "Au"; "aluminum" serves too. Throws std::invalid_argument for one that is not listed.
[[nodiscard]] Conductor conductor_named(std::string_view name);

/// Bare metal: white, wholly metallic, and with this index.
[[nodiscard]] Material material_of(const Conductor& conductor, float roughness = Material().roughness);

}  // namespace halation
