#pragma once

// The contacts that kernels leave out: those of edges and triangles with obstacles, and all with rigid
// bodies.
#include <map>

#include "simulate/archive.h"
#include "simulate/cloth/cloth_kernels.h"
#include "simulate/stray.h"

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

// Only the rigid bodies that cloth has touched stray, and each feels a push at once.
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
    struct Row {
        Brace brace;
        Stray* load;
    };

    Stray& load_of(uint32_t obstacle);
    static void solve_row(const Row& row, Points& points, float time, float substep);

    Obstacles& obstacles_;

    std::map<uint32_t, Stray> loads_;  // By obstacle.
    std::vector<Row> rows_;
    double share_ = 0;
};

}  // namespace halation::simulate::cloth
