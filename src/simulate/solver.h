#pragma once

#include "simulate/archive.h"
#include "simulate/haze.h"
#include "simulate/look.h"
#include "simulate/world.h"

namespace halation::simulate {

// One body at one time, in the simulation's space. A rigid one has only the first four, and others only the
// rest.
struct State {
    Mat4d motion{1};  // From time 0.
    Vec3d center{0};  // Of mass.
    Vec3d velocity{0}, spin{0};
    // Those that are new come last. Once any has gone, `ids` has the places that the others would have had.
    std::vector<Vec3f> points, velocities;
    std::vector<uint32_t> ids;
    Haze haze;
};

inline constexpr float fastest_sane = 1e5;  // In m/s: faster than any meteor.

[[nodiscard]] inline bool is_wild(const Vec3f& velocity) {
    return !(dot(velocity, velocity) < fastest_sane * fastest_sane);
}
[[nodiscard]] inline bool is_lost(const Vec3f& point) { return !std::isfinite(point.x + point.y + point.z); }

// Advances all the bodies of one or more kinds. `body` counts among those that it was made with.
// Its results have the same bits at any thread count.
class Solver {
public:
    virtual ~Solver() = default;

    // One tick. The obstacles are at its start, and already know where they go.
    virtual void step() = 0;
    [[nodiscard]] virtual State state(size_t body) const = 0;
    // By default it goes through the body's state.
    [[nodiscard]] virtual bool has_blown_up(size_t body) const;
    // Whether the body's look can draw so many points. A saved state that has others is refused.
    [[nodiscard]] virtual bool may_have_points(size_t count, size_t at_first) const {
        return count == at_first;
    }
    [[nodiscard]] virtual std::vector<FluidGrid> grids(size_t /*body*/) const { return {}; }
    // The side of a fluid's cells.
    [[nodiscard]] virtual double cell() const { return 0; }
    // Null for a rigid body.
    [[nodiscard]] virtual Look look(size_t body) const = 0;
    // What to change if the body blows up, as "raise substeps, or lower stiffness".
    [[nodiscard]] virtual std::string advice(size_t body) const = 0;
    // All that step() has changed, so that a new solver for the same scene goes on with the same bits.
    virtual void transfer(Archive& archive) = 0;
};

// It refuses a body whose settings make no sense, or which starts inside another.
using MakeSolver = std::unique_ptr<Solver> (*)(World& world, const std::vector<const Matter*>& bodies);

template <class Its>
std::unique_ptr<Solver> make_solver(World& world, const std::vector<const Matter*>& bodies) {
    return std::make_unique<Its>(world, bodies);
}

// For one of BodyKind's types; each solver's file defines its own. Kinds that give the same share one solver.
template <class Settings>
[[nodiscard]] MakeSolver solver_for();

}  // namespace halation::simulate
