#pragma once

#include "simulate/archive.h"
#include "simulate/obstacles.h"

namespace halation::simulate {

// A rigid body has already taken its step when points take theirs. If it felt them only a tick later, one
// that is lighter than they are would shake ever harder. So in each substep it strays from that path as they
// push it, and the impulse that it is given at the tick's end also brings it to where it has strayed.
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
    struct Twist {
        Vec3d shift{0}, turn{0};
    };
    struct Stray {
        double mass = 1;
        Vec3d center{0}, velocity{0};  // On the path that it has taken.
        Mat3d inertia{1}, per_inertia{1};
        Twist offset, rate;
        Twist given;  // The change of velocity that it gets in this tick.
    };

    // Rigid bodies are the last of the obstacles. Any other's index is past the end.
    [[nodiscard]] size_t index_of(uint32_t obstacle) const { return obstacles_.all.size() - 1 - obstacle; }

    Obstacles& obstacles_;
    std::vector<Stray> strays_;
};

}  // namespace halation::simulate
