#pragma once

#include "simulate/archive.h"
#include "simulate/stray.h"

namespace halation::simulate {

// All the rigid bodies, as one solver's points change their velocities.
class Strays {
public:
    struct Drift {
        Vec3f offset{0}, velocity{0};
    };

    explicit Strays(Obstacles& obstacles) : obstacles_(obstacles) {}

    // These three may be asked by many threads at once. `normal` is the obstacle's, where it is touched.
    [[nodiscard]] Drift at(uint32_t obstacle, const Vec3f& place) const;
    // Only a rigid body gives way, and not when it is pressed squarely against what it lies on.
    [[nodiscard]] bool yields(uint32_t obstacle, const Vec3f& normal) const;
    // How fast that place of one that yields goes after a unit impulse in this direction.
    [[nodiscard]] float mobility(uint32_t obstacle, const Vec3f& place, const Vec3f& direction) const;

    void begin_tick();
    // From one thread, in a fixed order.
    void push(uint32_t obstacle, const Vec3f& normal, const Vec3f& place, const Vec3d& impulse);
    void end_substep(double seconds);
    void end_tick();
    void transfer(Archive& archive);

private:
    // Rigid bodies are the last of the obstacles. Any other's index is past the end.
    [[nodiscard]] size_t index_of(uint32_t obstacle) const { return obstacles_.all.size() - 1 - obstacle; }

    Obstacles& obstacles_;
    std::vector<Stray> strays_;
    std::vector<Vec3d> velocities_;  // Along their paths, in this tick.
};

}  // namespace halation::simulate
