// Bullet's hulls, nearest points and impulse solver are called with all that they need, and keep nothing. So
// the bodies' courses, the pairs and the joints' memories are the whole state.
#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <utility>

#include "core/parallel.h"
#include "core/sets.h"
#include "simulate/rigid/cast.h"
#include "simulate/rigid/island.h"
#include "simulate/solver.h"

namespace halation::simulate::rigid {
namespace {

constexpr double seconds_until_sleep = 0.5;
// A body that is wedged among others may be passed to and fro between its contacts for ever. The last two are
// in its size.
constexpr double seconds_of_rattling = 3, rattling_reach = 0.03, rattling_speed = 0.3;

// Gravity is to move the smallest body by a thousandth of its size in one.
int usual_substeps(std::span<const Actor> bodies, double gravity) {
    std::optional<int> asked;
    double size = INFINITY;
    for (const Actor& body : bodies) {
        asked = std::max(asked, std::get<body::Rigid>(body.matter->body->kind).substeps);
        size = std::min(size, body.size);
    }
    return asked.value_or(int(std::clamp(std::ceil(tick * std::sqrt(gravity / (1e-3 * size))), 4.0, 32.0)));
}

void note_stays(Actor& body, double step) {
    const auto strayed = [&](const Stay& stay) {
        return distance(body.center, stay.center) +
               body.radius * length(turn_vector(body.turn * conjugate(stay.turn)));
    };
    const Stay here{body.center, body.turn};
    body.resting.seconds += step, body.rattling.seconds += step;
    if (strayed(body.resting) > std::min(1e-3 * body.size, 1e-3) || !body.may_sleep) body.resting = here;
    if (body.resting.seconds >= seconds_until_sleep || strayed(body.rattling) > rattling_reach * body.size ||
        body.speed() > rattling_speed * body.size || !body.may_sleep)
        body.rattling = here;
}

class RigidSolver final : public Solver {
public:
    RigidSolver(World& world, std::span<const Matter* const> bodies)
        : world_(world),
          cast_(world, bodies),
          longest_step_(tick / usual_substeps(cast_.bodies(), length(world.gravity))) {}

    void step() override {
        cast_.follow_scenery();
        for (Actor& body : cast_.bodies()) take_impulses(body);
        if (!all_is_still()) {
            for (double left = tick; left > 0;) left -= substep(left);
        }
        for (const Actor& body : cast_.bodies()) world_.move_rigid(*body.matter, body.motion());
        note_supports();
    }

    [[nodiscard]] State state(size_t index) const override {
        const Actor& body = cast_.actors[index];
        return {.motion = body.motion(), .center = body.center, .velocity = body.velocity, .spin = body.spin};
    }

    [[nodiscard]] Look look(size_t /*body*/) const override { return nullptr; }

    [[nodiscard]] std::string advice(size_t /*body*/) const override {
        return "lower its speed, raise substeps, or bring its mass nearer to those that it meets";
    }

    void transfer(Archive& archive) override {
        for (Actor& body : cast_.bodies()) archive(static_cast<Course&>(body)), body.refresh();
        for (Link& link : cast_.links) archive(link.memory);
        std::vector<Line> indices;
        indices.reserve(pairs_.size());
        for (const Pair& pair : pairs_) indices.push_back({pair.a, pair.b});
        archive(indices);
        pairs_.resize(indices.size());
        for (size_t i = 0; i < pairs_.size(); ++i) {
            pairs_[i].a = indices[i][0], pairs_[i].b = indices[i][1];
            if (std::ranges::max(indices[i]) >= cast_.actors.size())
                throw Error("the saved simulation is damaged");
            archive(pairs_[i].survey, pairs_[i].contacts);
        }
    }

private:
    // What points did to it in the last tick is spread over this one.
    static void take_impulses(Actor& body) {
        body.force = std::exchange(body.obstacle->impulse, Vec3d(0)) / tick;
        body.torque =
            std::exchange(body.obstacle->angular_impulse, Vec3d(0)) / tick - cross(body.center, body.force);
        if (body.force != Vec3d(0) || body.torque != Vec3d(0))
            body.resting.seconds = body.rattling.seconds = 0;
    }

    void note_supports() {
        for (Actor& body : cast_.bodies()) body.obstacle->support = Vec3d(0);
        for (const Pair& pair : pairs_) {
            const Actor &a = cast_.actors[pair.a], &b = cast_.actors[pair.b];
            if (b.is_body() && b.inverse_mass > a.inverse_mass / 10) continue;
            for (const Contact& contact : pair.contacts)
                a.obstacle->support += contact.force * (b.rotation * contact.normal);
        }
    }

    [[nodiscard]] bool all_is_still() {
        return std::ranges::none_of(cast_.actors, [](const Actor& actor) {
            return actor.moves() || (actor.is_body() && std::isfinite(actor.resting.seconds));
        });
    }

    // Returns how long it took. If a blow makes a body faster than its contacts allow for, it is done again.
    double substep(double left) {
        constexpr int most_attempts = 4;
        const std::vector<Course> before(cast_.bodies().begin(), cast_.bodies().end());
        for (Actor& body : cast_.bodies()) body.haste = body.speed() + length(world_.gravity) * longest_step_;
        double step = 0;
        for (int attempt = 1;; ++attempt) {
            std::vector<Pair> pairs = cast_.near_pairs(longest_step_);
            step = left / std::max(std::ceil(left / safe_step(pairs) - 1e-6), 1.0);
            find_contacts(std::move(pairs), step, left / tick);
            const std::vector<Island> islands = awake_islands();
            parallel_ranges(islands.size(), islands.size() / 16 + 4, [&](size_t begin, size_t end) {
                for (size_t i = begin; i < end; ++i)
                    find_velocities(islands[i], cast_.actors, step, world_.gravity, world_.wind);
            });
            if (attempt == most_attempts || !raise_hastes(step)) break;
            for (size_t i = 0; i < before.size(); ++i) static_cast<Course&>(cast_.actors[i]) = before[i];
        }
        parallel_ranges(cast_.actors.size(), 128, [&](size_t begin, size_t end) {
            for (Actor& actor : std::span(cast_.actors).subspan(begin, end - begin)) {
                if (actor.is_body() ? actor.is_awake : actor.moves()) actor.drift(step);
                if (actor.is_body() && actor.is_awake) note_stays(actor, step);
            }
        });
        return step;
    }

    bool raise_hastes(double step) {
        bool raised = false;
        for (Actor& body : cast_.bodies()) {
            if (body.speed() * step > body.travel(step)) body.haste = 1.25 * body.speed(), raised = true;
        }
        return raised;
    }

    // Contacts are planes, and joints straight lines, so neither should be carried far. Even the shortest
    // step lets nothing through; a longer one would only find bumps too early.
    [[nodiscard]] double safe_step(std::span<const Pair> pairs) const {
        double rate = 1 / longest_step_;
        for (const Pair& pair : pairs) {
            const Actor &a = cast_.actors[pair.a], &b = cast_.actors[pair.b];
            const double shared = length(a.velocity) + length(b.velocity) - distance(a.velocity, b.velocity);
            rate = std::max(rate, (a.haste + b.haste - shared) / (0.25 * a.size));
        }
        for (const Link& link : cast_.links)
            rate = std::max({rate, length(link.a->spin) / 0.05, length(link.b->spin) / 0.05});
        return std::max(1 / rate, longest_step_ / 64);
    }

    void find_contacts(std::vector<Pair> pairs, double step, double tick_left) {
        std::vector<std::vector<Footing>> footings(cast_.bodies().size());
        auto fresh = pairs.begin();
        for (Pair& old : pairs_) {
            while (fresh != pairs.end() && std::pair(fresh->a, fresh->b) < std::pair(old.a, old.b)) ++fresh;
            if (fresh == pairs.end() || fresh->a != old.a || fresh->b != old.b) continue;
            for (const Contact& contact : old.contacts) {
                if (contact.force == 0) continue;
                const Vec3d normal = cast_.actors[old.b].rotation * contact.normal;
                footings[old.a].push_back({contact.piece_a, normal});
                if (old.b < footings.size()) footings[old.b].push_back({contact.piece_b, -normal});
            }
            *fresh = std::move(old);
        }
        pairs_ = std::move(pairs);
        parallel_ranges(pairs_.size(), 32, [&](size_t begin, size_t end) {
            for (Pair& pair : std::span(pairs_).subspan(begin, end - begin)) {
                const Footings own{footings[pair.a],
                                   pair.b < footings.size() ? footings[pair.b] : std::span<Footing>()};
                update_contacts(pair, cast_.actors[pair.a], cast_.actors[pair.b], own, step, tick_left);
            }
        });
    }

    // The rest are put to sleep, which is to have rested for ever.
    [[nodiscard]] std::vector<Island> awake_islands() {
        const std::span<Actor> bodies = cast_.bodies();
        DisjointSets sets(bodies.size());
        const auto index_of = [&](const Actor* actor) { return uint32_t(actor - bodies.data()); };
        for (const Pair& pair : pairs_) {
            if (!pair.contacts.empty() && pair.b < bodies.size()) sets.join(pair.a, pair.b);
        }
        for (const Link& link : cast_.links) {
            if (link.b->is_body()) sets.join(index_of(link.a), index_of(link.b));
        }
        std::vector<Island> islands(bodies.size());
        for (Actor& body : bodies) islands[sets.find(index_of(&body))].bodies.push_back(&body);
        for (Link& link : cast_.links) islands[sets.find(index_of(link.a))].links.push_back(&link);
        for (Pair& pair : pairs_) {
            if (!pair.contacts.empty()) islands[sets.find(pair.a)].pairs.push_back(&pair);
        }
        std::erase_if(islands, [&](const Island& island) { return falls_asleep(island); });
        return islands;
    }

    // It must lie on scenery. What floats, swings or spins freely may just be slow.
    [[nodiscard]] bool falls_asleep(const Island& island) const {
        bool is_grounded = false, is_stirred = false;
        for (const Actor* body : island.bodies) {
            const bool rattles = island.links.empty() && body->rattling.seconds >= seconds_of_rattling;
            is_stirred = is_stirred || (body->resting.seconds < seconds_until_sleep && !rattles);
        }
        for (const Link* link : island.links)
            is_stirred = is_stirred || link->is_driven() || (!link->b->is_body() && link->b->moves());
        for (const Pair* pair : island.pairs) {
            const Actor& other = cast_.actors[pair->b];
            if (other.is_body()) continue;
            is_stirred = is_stirred || other.moves();
            for (const Contact& contact : pair->contacts) is_grounded = is_grounded || contact.force > 0;
        }
        const bool sleeps = is_grounded && !is_stirred;
        for (Actor* body : island.bodies) {
            body->is_awake = !sleeps;
            body->resting.seconds = sleeps ? INFINITY : std::min(body->resting.seconds, seconds_until_sleep);
            if (sleeps) body->velocity = body->spin = Vec3d(0), body->rattling.seconds = 0;
        }
        return sleeps || island.bodies.empty();
    }

    World& world_;
    Cast cast_;
    double longest_step_;
    std::vector<Pair> pairs_;
};

}  // namespace
}  // namespace halation::simulate::rigid

namespace halation::simulate {

template <>
MakeSolver solver_for<body::Rigid>() {
    return make_solver<rigid::RigidSolver>;
}

}  // namespace halation::simulate
