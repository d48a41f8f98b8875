#pragma once

#include "simulate/archive.h"
#include "simulate/look.h"
#include "simulate/particles/filling.h"
#include "simulate/world.h"

namespace halation::simulate {

inline constexpr size_t most_beads = 4'000'000;  // In one scene.

// What a body of particles is made of, and where and when its beads appear.
class BeadSource {
public:
    struct Birth {
        Vec3f position, velocity;
    };

    // Refuses the body if it would have more beads than `allowed`.
    BeadSource(const World& world, const Matter& body, size_t allowed);

    // Those that are due by this share of the tick. An emitter waits while `others`, which are centres and
    // radii, are in the way.
    [[nodiscard]] std::vector<Birth> births(double share_of_tick, std::span<const Vec4f> others);

    [[nodiscard]] size_t count() const { return count_; }  // In the end.
    [[nodiscard]] size_t born() const { return born_; }
    [[nodiscard]] float radius() const { return places_.radius; }
    [[nodiscard]] double bead_mass() const;
    [[nodiscard]] Look look() const;

    void transfer(Archive& archive) { archive(born_, next_place_, chance_); }

    const Matter& matter;
    const body::Particles& settings;

private:
    void fill(size_t allowed);
    void prepare_to_emit(size_t allowed);
    [[nodiscard]] std::vector<bool> taken_places(const Mat4d& motion, std::span<const Vec4f> others) const;

    const World& world_;
    Box3d bounds_;
    Chance chance_;
    Filling places_;
    BoxTree place_tree_;  // If it emits beads that collide.
    size_t count_ = 0, born_ = 0, next_place_ = 0;
};

}  // namespace halation::simulate
