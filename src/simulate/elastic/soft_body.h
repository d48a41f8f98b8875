#pragma once

#include "simulate/archive.h"
#include "simulate/elastic/bdf2.h"
#include "simulate/elastic/embedding.h"
#include "simulate/world.h"
#include "structure/multigrid.h"

namespace halation::simulate::elastic {

// What a point of a hull remembers of its contacts.
struct Grip {
    Vec3f safe{0};     // Near it, but never through an obstacle. An open surface is judged from here.
    Vec3f stretch{0};  // Of the spring that stands for static friction.
    float pressure = 0;
};

// One elastic body: what it is made of, and where its nodes are.
class SoftBody {
public:
    // Refuses settings that make no sense.
    SoftBody(const World& world, const Matter& source);

    // Where the nodes would go in this step if they coasted, and where the pins take theirs.
    void predict(const World& world, const Bdf2Step& step, double share_of_tick,
                 std::span<Vec4f> moves) const;
    // The forces that are out of balance if they make these moves, inertia among them; but no contacts.
    void find_residual(const World& world, const Bdf2Step& step, std::span<const Vec4f> moves,
                       std::span<Vec4f> residual);
    // How fast those fall as the moves grow: by a mass times the first, and by K times the second.
    [[nodiscard]] float inertia(const Bdf2Step& step) const;
    [[nodiscard]] float rigidity(const Bdf2Step& step) const { return 1 + damping_ / step.lever; }
    [[nodiscard]] float contact_stiffness(const Bdf2Step& step) const;
    void advance(const Bdf2Step& step, std::span<const Vec4f> moves);

    [[nodiscard]] Vec3f outward(uint32_t point) const;  // As Hull::normals, but as it lies now.
    [[nodiscard]] bool is_loose(uint32_t point) const;  // Pins do not hold it.
    void transfer(Archive& archive);

    const Matter& matter;
    const body::Elastic& settings;
    Embedding shape;
    structure::Elements elements;
    double mass = 0, total_springiness = 0;
    std::vector<float> masses,
        springiness;             // For each node; the second is K's diagonal, whichever way it faces.
    std::vector<float> freedom;  // 0 for a pinned node, and otherwise 1.
    std::vector<Held> held;
    std::optional<structure::Multigrid> multigrid;  // Kept for its Preconditioner.

    std::vector<Vec3d> positions;
    structure::Nodal velocities;
    std::vector<Grip> grips;

    // These follow from the nodes.
    std::vector<Vec3f> hull_points;
    Box3f bounds;
    float top_speed = 0;

private:
    struct Push {
        uint32_t node;
        Vec4f force;
        double until;
    };

    void choose_material();
    void add_loads(const World& world, std::span<const Vec3f> nodes);
    void follow_nodes();

    float damping_ = 0;
    std::vector<Push> pushes_;
    structure::Nodal last_moves_, last_kicks_;  // The changes of position and of velocity.
};

}  // namespace halation::simulate::elastic
