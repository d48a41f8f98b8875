#include "simulate/run.h"

#include <halation/mesher.h>
#include <halation/transform.h>

#include <fmt/format.h>
#include <glm/gtc/matrix_inverse.hpp>

#include <algorithm>
#include <utility>

#include "core/parallel.h"

namespace halation::simulate {
namespace {

template <class Settings>
MakeSolver solver_if_simulated() {
    if constexpr (std::same_as<Settings, body::None> || std::same_as<Settings, body::Fixed> ||
                  std::same_as<Settings, body::Drain>)
        return nullptr;
    else
        return solver_for<Settings>();
}

template <class... Settings>
std::vector<MakeSolver> solvers_by_kind(const std::variant<Settings...>& /*any*/) {
    return {solver_if_simulated<Settings>()...};
}

}  // namespace

bool Solver::has_blown_up(size_t body) const {
    const State now = state(body);
    return is_wild(now.velocity) || is_lost(now.spin + now.center) ||
           std::ranges::any_of(now.velocities, is_wild) || std::ranges::any_of(now.points, is_lost);
}

Run::Run(const Scene& scene, uint32_t animation)
    : scene_(scene),
      world_(scene, animation),
      first_nodes_(state_at(scene, Moment{animation, 0}).nodes),
      places_(world_.bodies.size()) {
    const std::vector<MakeSolver> makers = solvers_by_kind(BodyKind());
    for (const MakeSolver make : makers) {
        std::vector<const Matter*> bodies;
        for (size_t i = 0; const Matter& body : world_.bodies) {
            if (places_[i++].solver == nullptr && makers[body.body->kind.index()] == make)
                bodies.push_back(&body);
        }
        if (bodies.empty()) continue;
        Solver& solver = *solvers_.emplace_back(make(world_, bodies));
        for (size_t i = 0; i < bodies.size(); ++i)
            places_[bodies[i] - world_.bodies.data()] = {&solver, i, solver.look(i)};
    }
    check_bodies(ticks_);
}

void Run::step() {
    if (has_failed()) throw BlowUp(failure_);
    try {
        world_.begin_tick(ticks_);
        for (const auto& solver : solvers_) {
            world_.obstacles.begin_tick();
            with_steady_shares([&] { solver->step(); });
        }
        check_bodies(ticks_ + 1);
    } catch (const std::exception& error) {
        failure_ = error.what();
        throw BlowUp(failure_);
    }
    ++ticks_;
}

void Run::check_bodies(int64_t ticks) const {
    for (size_t i = 0; const auto& [solver, index, look] : places_) {
        const std::string& name = world_.bodies[i++].name;
        if (!solver->has_blown_up(index)) continue;
        throw Error(fmt::format("the body {:?} blew up at {:.3f} s; {}", name, double(ticks) * tick,
                                solver->advice(index)));
    }
}

const std::vector<State>& Run::states() const {
    if (has_failed() || std::exchange(ticks_of_states_, ticks_) == ticks_) return states_;
    states_.clear();
    for (const auto& [solver, index, look] : places_) states_.push_back(solver->state(index));
    return states_;
}

std::vector<FluidGrid> Run::grids(size_t body) const {
    return places_[body].solver->grids(places_[body].index);
}

// A box, with a material of its own whose medium has the haze as its grid.
Standin Run::show_haze(const Matter& body, const Haze& haze, SceneState& shown) const {
    if (shown.materials.empty()) shown.materials = scene_.materials;
    const auto [bounds, grid] = box_of(haze);
    const Material& given = shown.materials[body.pieces[0].mesh->material];
    Medium medium = given.medium ? *given.medium : usual_smoke(body, given.color);
    medium.grid = grid, medium.emission_grid = nullptr;
    std::shared_ptr<const Mesh>& box = boxes_[shown.materials.size()];
    if (!box) {
        Mesh mesh = mesh_field({shape::Box{}})[0];
        mesh.material = shown.materials.size();
        box = std::make_shared<Mesh>(std::move(mesh));
    }
    shown.materials.push_back({.name = body.name, .medium = std::make_shared<Medium>(std::move(medium))});
    if (bounds.empty()) return {};
    return {{{box, nullptr}}, {translation(bounds.center()) * scaling(bounds.size())}};
}

void Run::show(std::span<const State> states, SceneState& shown) const {
    const std::vector<Mat4d> to_world = nodes_to_world(scene_, shown.nodes);
    const auto nothing = std::make_shared<Standin>();
    std::vector<bool> is_drawn(states.size());
    for (uint32_t node = 0; node < scene_.nodes.size(); ++node) {
        const std::optional<uint32_t> body = world_.body_of_node[node], parent = scene_.nodes[node].parent;
        if (!body) continue;
        const Matter& matter = world_.bodies[*body];
        const Look& look = places_[*body].look;
        // A rigid body keeps its first shape, whatever its own animation does.
        if (!look) shown.nodes[node].morph_weights = first_nodes_[node].morph_weights;
        if (!look && node == matter.node) {
            shown.nodes[node].transform = (parent ? affineInverse(to_world[*parent]) : Mat4d(1)) *
                                          translation(world_.origin) * states[*body].motion * matter.to_space;
        } else if (!look) {
            shown.nodes[node].transform = first_nodes_[node].transform;
        } else if (is_drawn[*body] || scene_.nodes[node].meshes.empty() || !shown.nodes[node].visible) {
            shown.nodes[node].standin = nothing;
        } else {
            const State& state = states[*body];
            Standin standin = state.haze.cell > 0 ? show_haze(matter, state.haze, shown) : look(state.points);
            standin.origin = world_.origin;
            shown.nodes[node].standin = std::make_shared<Standin>(std::move(standin));
            is_drawn[*body] = true;
        }
    }
}

void Run::transfer(Archive& archive) {
    archive(ticks_);
    if (archive.restores() && ticks_ > 0) world_.begin_tick(ticks_ - 1);
    for (const auto& solver : solvers_) solver->transfer(archive);
    for (Obstacle& obstacle : world_.obstacles.all) archive(obstacle.impulse, obstacle.angular_impulse);
    if (!archive.restores()) return;
    check_bodies(ticks_);
    for (size_t i = 0; const auto& [solver, index, look] : places_) {
        const Matter& body = world_.bodies[i++];
        if (!look) world_.move_rigid(body, solver->state(index).motion);
    }
}

}  // namespace halation::simulate
