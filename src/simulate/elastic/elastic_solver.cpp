#include <algorithm>
#include <unordered_map>

#include "core/sets.h"
#include "simulate/elastic/island.h"
#include "simulate/elastic/meetings.h"
#include "simulate/elastic/obstacle_contacts.h"
#include "simulate/solver.h"

namespace halation::simulate {
namespace elastic {
namespace {

class ElasticSolver final : public Solver {
public:
    ElasticSolver(World& world, std::span<const Matter* const> matters)
        : world_(world),
          strays_(world.obstacles),
          obstacle_contacts_(world.obstacles, strays_),
          bodies_(matters.size()) {
        parallel_jobs(matters.size(), [&](size_t i) {
            bodies_[i] = std::make_unique<SoftBody>(world, *matters[i]);
            obstacle_contacts_.check_outside(*bodies_[i]);
        });
        for (const auto& body : bodies_) {
            for (const auto& other : bodies_) {
                if (body != other) check_apart(*body, *other);
            }
        }
    }

    void step() override {
        const std::vector<Party> parties = find_parties();
        const int count = substeps();
        strays_.begin_tick();
        for (int done = 0; done < count; ++done) {
            const Bdf2Step step(tick / count, last_length_);
            world_.obstacles.seek(double(done) / count);
            std::vector<std::vector<Island::Reaction>> reactions(parties.size());
            parallel_jobs(parties.size(),
                          [&](size_t i) { reactions[i] = advance(parties[i], step, (done + 1.0) / count); });
            for (const auto& some : reactions) {
                for (const auto& [obstacle, normal, where, impulse] : some)
                    strays_.push(obstacle, normal, where, impulse);
            }
            last_length_ = tick / count;
            strays_.end_substep(last_length_);
        }
        strays_.end_tick();
    }

    [[nodiscard]] State state(size_t index) const override {
        const SoftBody& body = *bodies_[index];
        State state{.points = {body.positions.begin(), body.positions.end()},
                    .velocities = {body.velocities.begin(), body.velocities.end()}};
        for (size_t i = 0; i < body.masses.size(); ++i) {
            state.center += body.masses[i] / body.mass * body.positions[i];
            state.velocity += body.masses[i] / body.mass * Vec3d(body.velocities[i]);
        }
        return state;
    }

    [[nodiscard]] Look look(size_t index) const override {
        const Embedding& shape = bodies_[index]->shape;
        std::vector<Influence> influences;
        for (const Mesh& mesh : shape.meshes) {
            for (const Vec3f& position : mesh.positions)
                std::ranges::copy(shape.anchor_at(position).corners, std::back_inserter(influences));
        }
        return skin_look(shape.meshes, std::move(influences));
    }

    [[nodiscard]] std::string advice(size_t /*body*/) const override {
        return "raise substeps or damping, or lower its loads and its speed";
    }

    void transfer(Archive& archive) override {
        archive(last_length_), strays_.transfer(archive);
        for (const auto& body : bodies_) body->transfer(archive);
    }

private:
    // Bodies that may meet in this tick.
    struct Party {
        std::vector<SoftBody*> bodies;
        std::vector<Contact> meetings;
    };

    // Each that does not say wants no node to cross more than a cell in a step.
    [[nodiscard]] int substeps() const {
        int most = 1;
        for (const auto& body : bodies_) {
            const double cells = body->top_speed * tick / length(body->shape.cell) * std::sqrt(3);
            most =
                std::max(most, body->settings.substeps.value_or(int(std::clamp(std::ceil(cells), 2.0, 8.0))));
        }
        return most;
    }

    [[nodiscard]] std::vector<Party> find_parties() const {
        std::vector<std::vector<Contact>> meetings(bodies_.size());
        parallel_for(bodies_.size(), [&](size_t i) {
            for (const auto& other : bodies_) {
                if (other != bodies_[i])
                    std::ranges::copy(find_meetings(*bodies_[i], *other), std::back_inserter(meetings[i]));
            }
        });
        std::unordered_map<const SoftBody*, uint32_t> indices;
        for (uint32_t i = 0; i < bodies_.size(); ++i) indices[bodies_[i].get()] = i;
        DisjointSets sets(bodies_.size());
        for (uint32_t i = 0; i < bodies_.size(); ++i) {
            for (const Contact& contact : meetings[i]) sets.join(i, indices[contact.other]);
        }
        std::vector<Party> parties(bodies_.size());
        for (size_t i = 0; i < bodies_.size(); ++i) {
            Party& party = parties[sets.find(i)];
            party.bodies.push_back(bodies_[i].get());
            party.meetings.insert(party.meetings.end(), meetings[i].begin(), meetings[i].end());
        }
        std::erase_if(parties, [](const Party& party) { return party.bodies.empty(); });
        return parties;
    }

    [[nodiscard]] std::vector<Island::Reaction> advance(const Party& party, const Bdf2Step& step,
                                                        double share) const {
        std::vector<Contact> contacts;
        for (SoftBody* body : party.bodies) obstacle_contacts_.find(*body, step, contacts);
        for (const Contact& meeting : party.meetings) contacts.push_back(meeting_now(meeting, step));
        return Island(world_, step, party.bodies, contacts).advance(share);
    }

    World& world_;
    Strays strays_;
    ObstacleContacts obstacle_contacts_;
    std::vector<std::unique_ptr<SoftBody>> bodies_;
    double last_length_ = 0;
};

}  // namespace
}  // namespace elastic

template <>
MakeSolver solver_for<body::Elastic>() {
    return make_solver<elastic::ElasticSolver>;
}

}  // namespace halation::simulate
