#pragma once

// The contacts that kernels leave out: those of edges and triangles with obstacles, and all with rigid
// bodies.
#include <map>

#include "simulate/archive.h"
#include "simulate/cloth/cloth_kernels.h"
#include "simulate/obstacles.h"

namespace halation::simulate::cloth {

// A place on a cloth that stays in front of a moving plane.
struct Brace {
    Triangle points;
    Vec3f weights;
    Vec3f normal, velocity;
    float room, friction;
    uint32_t obstacle;
    Vec3f place;
    bool pulls = false;  // Then it stays on the plane, as a pin does.
};

// A rigid body has already taken its step when cloth takes its own, and would feel the cloth a tick late,
// which is unstable. So in each substep it strays from that path as the cloth pushes it. The impulse that it
// is given at the tick's end also brings it to where it has strayed.
class Braces {
public:
    explicit Braces(Obstacles& obstacles) : obstacles_(obstacles) {}

    // How far a place on an obstacle has strayed.
    [[nodiscard]] Vec3f strayed(uint32_t obstacle, const Vec3f& place) const;
    [[nodiscard]] bool yields(uint32_t obstacle) const {
        return obstacle != Touch::wall && obstacles_.all[obstacle].heft;
    }

    // Of one that yields.
    [[nodiscard]] double mass_of(uint32_t obstacle) const {
        return obstacles_.all[obstacle].heft->mass;  // NOLINT(bugprone-unchecked-optional-access)
    }
    [[nodiscard]] bool is_laden() const { return !loads_.empty(); }

    void begin_stride(const Stride& stride);
    void add(const Brace& brace);
    void solve(Points& points, float time, float substep);
    void end_tick();
    void transfer(Archive& archive);

private:
    struct Stray {
        Vec3d shift{0}, turn{0};
    };
    struct Load {
        double mass;
        Vec3d center;
        Mat3d inertia, per_inertia;
        Stray stray, rate;
        Stray given;  // The change of velocity that it is given in this tick.
    };
    struct Row {
        Brace brace;
        Load* load;
    };

    Load& load_of(uint32_t obstacle);
    void place(uint32_t obstacle, Load& load) const;
    static void solve_row(const Row& row, Points& points, float time, float substep);

    Obstacles& obstacles_;

    std::map<uint32_t, Load> loads_;  // By obstacle.
    std::vector<Row> rows_;
    double share_ = 0;
};

}  // namespace halation::simulate::cloth
