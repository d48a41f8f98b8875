#include "scene/bodies.h"

#include <halation/body.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "scene/patterns.h"
#include "scene/validate.h"

namespace halation {

double combined_friction(const Body& one, const Body* other) {
    return other != nullptr ? std::sqrt(one.friction * other->friction) : one.friction;
}

bool is_simulated(const Body& body) {
    return !std::holds_alternative<body::None>(body.kind) && !std::holds_alternative<body::Fixed>(body.kind);
}

bool has_simulation(const Scene& scene) {
    return std::ranges::any_of(scene.nodes,
                               [](const Node& node) { return node.body && is_simulated(*node.body); });
}

bool runs_by_itself(const Scene& scene) { return drifts(scene) || has_simulation(scene); }

std::optional<std::string> fault_of(const Body& body) {
    for (const auto& [name, value] : {std::pair{"mass", body.mass}, std::pair{"density", body.density}}) {
        if (value && !(*value > 0 && std::isfinite(*value)))
            return fmt::format("{} must be more than 0, not {:g}", name, *value);
    }
    if (body.mass && body.density) return "give mass or density, not both";
    for (const auto& [name, value] : {std::pair{"friction", body.friction}, std::pair{"drag", body.drag}}) {
        if (!(value >= 0 && std::isfinite(value)))
            return fmt::format("{} must be 0 or more, not {:g}", name, value);
    }
    if (!(body.bounce >= 0 && body.bounce <= 1))
        return fmt::format("bounce must be from 0 to 1, not {:g}", body.bounce);
    if (!is_finite(body.velocity) || !is_finite(body.spin)) return "velocity and spin must be finite";
    for (const Pin& pin : body.pins) {
        if (pin.sides.empty() && !pin.box && !pin.near) return "a pin needs a side, a box or a point";
    }
    return std::nullopt;
}

std::optional<std::string> fault_of(const Physics& physics) {
    if (!is_finite(physics.gravity.value_or(Vec3d(0))) || !is_finite(physics.wind))
        return "gravity and wind must be finite";
    if (physics.walls &&
        !(is_finite(physics.walls->size()) && all(greaterThan(physics.walls->size(), Vec3d(0)))))
        return "walls must be two opposite corners, the lesser first";
    return std::nullopt;
}

void validate_bodies(const Scene& scene) {
    if (const auto fault = scene.physics ? fault_of(*scene.physics) : std::nullopt)
        throw std::invalid_argument("simulation: " + *fault);
    for (const Node& node : scene.nodes) {
        if (const auto fault = node.body ? fault_of(*node.body) : std::nullopt)
            throw std::invalid_argument(fmt::format("the body of {:?}: {}", node.name, *fault));
    }
}

}  // namespace halation
