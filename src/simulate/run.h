#pragma once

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
    Run(const Scene& scene, uint32_t clip);

    // One tick. Throws BlowUp if a solver fails, and again whenever it is called after that.
    void step();
    [[nodiscard]] bool has_failed() const { return !failure_.empty(); }
    [[nodiscard]] int64_t ticks() const { return ticks_; }

    // For each of the world's bodies.
    [[nodiscard]] const std::vector<State>& states() const { return states_; }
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

    void read_states(int64_t ticks);

    const Scene& scene_;
    World world_;
    std::vector<NodeState> first_nodes_;
    std::vector<std::unique_ptr<Solver>> solvers_;
    std::vector<Place> places_;
    std::vector<State> states_;
    int64_t ticks_ = 0;
    std::string failure_;
};

}  // namespace halation::simulate
