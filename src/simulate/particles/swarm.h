#pragma once

#include "simulate/particles/bead_source.h"
#include "simulate/particles/collider.h"
#include "simulate/solver.h"

namespace halation::simulate {

// Beads that step together: those of all the bodies that collide, or of one that does not.
// In a substep, neighbours press on each other, then each bead flies, and then obstacles stop it.
class Swarm {
public:
    Swarm(World& world, std::vector<BeadSource*> sources);

    void step();
    // `source` counts among those that it was made with.
    [[nodiscard]] State state(size_t source) const;
    [[nodiscard]] bool has_blown_up(size_t source) const;
    [[nodiscard]] std::string advice() const;
    void transfer(Archive& archive);

private:
    // A run of one source's beads, which is one thread's task.
    struct Batch {
        uint32_t source;
        Collider collider;
        Links<NeighborRow> neighbors;
        Box3f velocities;
    };

    [[nodiscard]] Integrator method_of(const BeadSource& source) const;
    void choose_traits();
    void choose_substeps();
    void check_apart();

    Batch& add_batch(uint32_t source, size_t first);
    void add_births(double share_of_tick);
    void relink();
    void advance(Batch& batch, const Substep& substep);

    World& world_;
    Strays strays_;
    std::vector<BeadSource*> sources_;
    bool collide_;
    std::vector<BeadTraits> traits_;
    std::vector<std::vector<uint32_t>> batches_of_source_;
    float smallest_radius_ = INFINITY, largest_radius_ = 0;
    double expected_speed_ = 0;
    int substeps_ = 1, needed_substeps_ = 1;
    bool is_forced_ = false, has_run_away_ = false;

    Points now_, next_;
    std::vector<Batch> batches_;
};

}  // namespace halation::simulate
