#pragma once

#include <halation/math.h>

#include <span>
#include <vector>

#include "simulate/cloth/constraints.h"

namespace halation::simulate {
namespace cloth {

// A tick is cut into strides, and a stride into substeps. In a substep gravity moves a point by less than a
// float's rounding of its place. So a point has a base, which is fixed for a stride, and a small shift.
struct Points {
    std::vector<Vec4f> base;         // And its radius.
    std::vector<Vec4f> now, before;  // Its shift, and the last substep's. And the inverse of its mass.
    std::vector<Vec4f> velocity;     // At the stride's start.
    std::vector<Vec4f> acceleration;
    std::vector<Vec4f> travel;     // How far it is set to go in this stride, and by how much it may stray.
    std::vector<Vec4f> low, high;  // The box around that.
    std::vector<Vec4f> rest;       // Its place at time 0, and the root of its friction.

    [[nodiscard]] size_t size() const { return base.size(); }
};

struct Stride {
    double from, to;  // As shares of the tick.
    float seconds;

    // A contact that is too close opens by this share in a second, rather than at once and with a jump.
    static constexpr float recovery = 60;
};

struct Weather {
    Vec3f gravity, wind;
    Vec3f drift;  // How far the wind has blown.
};

// Points, edges or triangles, each with the box in which it stays for a stride.
namespace member {
enum : uint8_t { low, high = low + 3, size = high + 3 };
}
using Group = Constraint<3, member::size>::Batch;

inline constexpr size_t most_groups_in_sheet = 8;

// Sixteen consecutive points, with the edges and triangles that start at them.
struct Patch {
    std::span<Group> points, edges, triangles;
    uint32_t body = 0;
    bool is_one_sheet = false;  // Its triangles are joined, and few. Otherwise it has no facing.
    Box3f box;
    Vec3f facing{0};   // The mean of its normals.
    float spread = 0;  // The cosine of their greatest angle from that.
};

// They may be the same.
using PatchPair = std::array<const Patch*, 2>;

}  // namespace cloth

// `softness` turns a compliance into an inverse mass: it is 1 over the time step squared.
struct ClothKernels {
    using Points = cloth::Points;

    // Verlet's step, for a multiple of 16 points.
    void (*advance)(Points&, size_t begin, size_t end, float substep);
    // Renews their spans. Returns the greatest strain that their compliance does not account for.
    float (*span_sticks)(std::span<cloth::Stick::Batch>, const Points&, float softness);
    void (*solve_sticks)(std::span<const cloth::Stick::Batch>, Points&, float softness);
    // These two work on `before`.
    void (*bend_hinges)(std::span<const cloth::Hinge::Batch>, Points&, float softness);
    void (*bend_joints)(std::span<const cloth::Joint::Batch>, Points&, float softness);
    // Adds gravity and the air to the accelerations.
    void (*blow)(std::span<const cloth::Sail::Batch>, Points&, const cloth::Weather&, float stride);
    // `time` is the substep's end, from the stride's start.
    void (*solve_planes)(std::span<const cloth::Plane::Batch>, Points&, float time, float substep);
    void (*solve_contacts)(std::span<const cloth::Contact::Batch>, Points&, float time);

    void (*bound_patch)(cloth::Patch&, const Points&);
    // Appends those that may close in this stride.
    void (*find_contacts)(std::span<const cloth::PatchPair>, const Points&, std::vector<cloth::Contact>&);
};

}  // namespace halation::simulate
