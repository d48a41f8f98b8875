#pragma once

#include "simulate/rigid/rows.h"

namespace halation::simulate::rigid {

// A joint between two actors.
class Link {
public:
    static constexpr size_t most_rows = 8;

    // What it keeps from one substep to the next.
    struct Memory {
        std::array<double, most_rows> forces{};  // Of its plain rows.
        double angle = 0;                        // A hinge's, with its whole turns.
    };

    // At time 0. Refuses the body `one` if the joint makes no sense.
    Link(const body::Joint& joint, Actor& one, Actor& other, const Vec3d& origin);

    void add_rows(std::vector<Row>& rows, double step);
    // Takes its own from the front of the solved rows, and returns the rest.
    [[nodiscard]] std::span<const Row> remember(std::span<const Row> rows, double step);
    [[nodiscard]] bool is_driven() const { return joint_->motor.value_or(0) != 0; }

    Actor *a, *b;
    Memory memory;

private:
    void add_plain_rows(std::vector<Row>& rows, double step);
    void add_travel(std::vector<Row>& rows, const Row& row, double position, double step) const;
    void add_spring(std::vector<Row>& rows, const Vec3d& arm_a, const Vec3d& arm_b, double step) const;

    const body::Joint* joint_;
    Vec3d on_a_, on_b_;  // From their centres, at time 0.
    double length_, strength_;
    // In this substep: how much of each earlier row was taken out of each.
    std::array<std::array<double, most_rows>, most_rows> taken_{};
    size_t row_count_ = 0;
};

// Where it is on the body, in the simulation's space.
[[nodiscard]] Vec3d place_of(const body::Joint& joint, const Actor& body, const Vec3d& origin);

}  // namespace halation::simulate::rigid
