#pragma once

#include "simulate/fluid/smoke.h"
#include "simulate/fluid/sources.h"

namespace halation::simulate::fluid {

// A shape that is kept full of warm smoke, or that is so at first.
class SmokeSource {
public:
    SmokeSource(const World& world, const Matter& body, const Scale& scale);

    // What it needs of the grid: for `begin`, or else for `emit`. It may be empty.
    [[nodiscard]] Box3f bounds(double share_of_tick, bool is_first) const;

    void begin(SmokeGrid& smoke, Cells& density) const;
    void emit(double share_of_tick, SmokeGrid& smoke, Cells& density) const;

private:
    // A cell, and the share of it that the shape covers.
    struct Covered {
        Int3 cell;
        float share;
    };

    [[nodiscard]] bool is_on(double share_of_tick) const;
    [[nodiscard]] std::vector<Covered> cover(const glm::mat4x3& motion) const;
    void fill(const glm::mat4x3& motion, double time, SmokeGrid& smoke, Cells& density) const;
    void resume(const FluidGrid& from, Cells& field, int channel, float unit, const BlockGrid& grid) const;

    const World& world_;
    const Matter& body_;
    const body::Smoke& settings_;
    Scale scale_;
    std::vector<Vec3f> sites_;
    Box3f bounds_;
    std::vector<Covered> at_rest_;
    double flicker_rate_;  // In a second.
    float flicker_size_;   // In cells.
};

}  // namespace halation::simulate::fluid
