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
    return !std::holds_alternative<body::None>(body.kind) &&
           !std::holds_alternative<body::Fixed>(body.kind) && !std::holds_alternative<body::Drain>(body.kind);
}

bool is_fluid(const Body& body) {
    return std::visit([](const auto& kind) { return requires { kind.fluid; }; }, body.kind);
}

std::optional<Material> usual_material(const Body& body) {
    if (std::holds_alternative<body::Liquid>(body.kind)) {
        return Material{.name = "water",
                        .color = {0.8f, 0.93f, 1},
                        .roughness = 0,
                        .ior = 1.333f,
                        .transmission = 1,
                        .solid = true};
    }
    if (std::holds_alternative<body::Snow>(body.kind))
        return Material{.name = "snow", .color = {0.9f, 0.92f, 0.95f}, .roughness = 0.7f};
    if (std::holds_alternative<body::Sand>(body.kind))
        return Material{.name = "sand", .color = {0.66f, 0.47f, 0.24f}, .roughness = 0.9f};
    if (std::holds_alternative<body::Jelly>(body.kind))
        return Material{.name = "jelly", .color = {0.75f, 0.05f, 0.08f}, .roughness = 0.15f};
    if (std::holds_alternative<body::Smoke>(body.kind))
        return Material{.name = "smoke", .color = Vec3f(0.7f), .roughness = 1};
    return std::nullopt;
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
