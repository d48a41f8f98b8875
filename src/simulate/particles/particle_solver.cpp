#include <deque>

#include "simulate/particles/swarm.h"

namespace halation::simulate {
namespace {

class ParticleSolver final : public Solver {
public:
    ParticleSolver(World& world, std::span<const Matter* const> bodies) {
        std::vector<BeadSource*> colliding;
        size_t allowed = most_beads;
        for (const Matter* body : bodies) {
            BeadSource& source = sources_.emplace_back(world, *body, allowed);
            allowed -= source.count();
            if (source.settings.collide) {
                seats_.push_back({nullptr, colliding.size()}), colliding.push_back(&source);
            } else {
                seats_.push_back({&swarms_.emplace_back(world, std::vector{&source}), 0});
            }
        }
        if (!colliding.empty()) swarms_.emplace_back(world, colliding);
        for (Seat& seat : seats_) {
            if (seat.swarm == nullptr) seat.swarm = &swarms_.back();
        }
    }

    void step() override {
        for (Swarm& swarm : swarms_) swarm.step();
    }
    [[nodiscard]] State state(size_t body) const override {
        return seats_[body].swarm->state(seats_[body].source);
    }
    [[nodiscard]] bool has_blown_up(size_t body) const override {
        return seats_[body].swarm->has_blown_up(seats_[body].source);
    }
    [[nodiscard]] bool may_have_points(size_t count, size_t at_first) const override {
        return count >= at_first;
    }
    [[nodiscard]] Look look(size_t body) const override { return sources_[body].look(); }
    [[nodiscard]] std::string advice(size_t body) const override { return seats_[body].swarm->advice(); }
    void transfer(Archive& archive) override {
        for (Swarm& swarm : swarms_) swarm.transfer(archive);
    }

private:
    struct Seat {
        const Swarm* swarm;
        size_t source;
    };

    std::deque<BeadSource> sources_;
    std::deque<Swarm> swarms_;
    std::vector<Seat> seats_;
};

}  // namespace

template <>
MakeSolver solver_for<body::Particles>() {
    return make_solver<ParticleSolver>;
}

}  // namespace halation::simulate
