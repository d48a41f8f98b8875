#pragma once

#include <halation/scene.h>

namespace halation {

[[nodiscard]] bool is_simulated(const Body& body);
[[nodiscard]] bool is_fluid(const Body& body);
[[nodiscard]] bool has_simulation(const Scene& scene);

// What a fluid looks like unless it is given a material.
[[nodiscard]] std::optional<Material> usual_material(const Body& body);

// Whether it changes in time even if it has no animation.
[[nodiscard]] bool runs_by_itself(const Scene& scene);

// Reads as "mass must be more than 0, not -1". Each solver checks the settings of its own kinds.
[[nodiscard]] std::optional<std::string> fault_of(const Body& body);
[[nodiscard]] std::optional<std::string> fault_of(const Physics& physics);

// Throws std::invalid_argument, with the object's name.
void validate_bodies(const Scene& scene);

}  // namespace halation
