#pragma once

#include <map>

#include "simulate/solver.h"

namespace halation::simulate {

// A run cannot go on. Its past is still good.
class BlowUp : public Error {
public:
    using Error::Error;
};

// A scene's bodies, going forwards from time 0.
class Run {
public:
    // The scene must be valid, and outlive it unchanged. Throws Error for a body that cannot be simulated.
    Run(const Scene& scene, uint32_t animation);

    // One tick. Throws BlowUp if a solver fails, and again whenever it is called after that.
    void step();
    [[nodiscard]] bool has_failed() const { return !failure_.empty(); }
    [[nodiscard]] int64_t ticks() const { return ticks_; }

    // For each of the world's bodies. After a failure, they are the last that were asked for.
    [[nodiscard]] const std::vector<State>& states() const;
    [[nodiscard]] std::vector<FluidGrid> grids(size_t body) const;
    [[nodiscard]] const Solver& solver_of(size_t body) const { return *places_[body].solver; }
    [[nodiscard]] double cell(size_t body) const { return solver_of(body).cell(); }
    [[nodiscard]] const World& world() const { return world_; }
    // Puts bodies in such states into the scene's state.
    void show(std::span<const State> states, SceneState& shown) const;

    // Only a run that has not stepped can be restored.
    void transfer(Archive& archive);

private:
    struct Place {
        Solver* solver;
        size_t index;
        Look look;
    };

    void check_bodies(int64_t ticks) const;
    [[nodiscard]] Standin show_haze(const Matter& body, const Haze& haze, SceneState& shown) const;

    const Scene& scene_;
    World world_;
    std::vector<NodeState> first_nodes_;
    std::vector<std::unique_ptr<Solver>> solvers_;
    std::vector<Place> places_;
    mutable std::vector<State> states_;
    mutable int64_t ticks_of_states_ = -1;
    mutable std::map<size_t, std::shared_ptr<const Mesh>> boxes_;  // For smoke, by their materials.
    int64_t ticks_ = 0;
    std::string failure_;
};

}  // namespace halation::simulate
