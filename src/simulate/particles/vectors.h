#pragma once

#include <span>

#include "simulate/particles/kernels.h"

namespace halation::simulate {

// One for each point, as a state for the integrators. They fill whole bundles.
struct Vectors {
    std::vector<Vec4f> all;
};

using Points = ode::Phase<Vectors>;

[[nodiscard]] Vectors add_scaled(const Vectors& y, float h, const Vectors& slope);

[[nodiscard]] double weighted_dot(const Vectors& a, const Vectors& b, std::span<const float> weights);

}  // namespace halation::simulate
