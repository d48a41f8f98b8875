#pragma once

#include "simulate/particles/pace.h"
#include "simulate/particles/vectors.h"

namespace halation::simulate {

// A body's masses and springs, and the forces on them.
class Network {
public:
    Network(const World& world, const Matter& body, const Surface& surface, std::span<const Held> held);

    // A step of the body's integrator, among no obstacles. Points that are held keep their velocity.
    [[nodiscard]] Points step(const Points& points, float h) const;

    // The surface's points, and then any that brace them.
    [[nodiscard]] std::span<const Vec3f> rest() const { return rest_; }
    [[nodiscard]] float mass_of(size_t point) const { return masses_[point]; }
    [[nodiscard]] Mode fastest_mode() const;

private:
    [[nodiscard]] Vectors accelerations(const Vectors& positions, const Vectors& velocities) const;
    [[nodiscard]] Vectors resistance(const Vectors& positions, float a, float b, const Vectors& u) const;
    [[nodiscard]] Points solve(const Vectors& positions, const Points& residual, float h) const;

    Integrator method_;
    SpringNet net_{};
    std::vector<Vec3f> rest_;
    std::vector<float> masses_;
    double mass_per_end_;  // A point's mass is this for each spring that ends there.
};

}  // namespace halation::simulate
