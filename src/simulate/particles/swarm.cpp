#include "simulate/particles/swarm.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <numbers>

#include "core/denormals.h"
#include "core/parallel.h"
#include "simulate/particles/bead_grid.h"
#include "simulate/particles/pace.h"

namespace halation::simulate {
namespace {

constexpr size_t beads_in_batch = 512;
constexpr float skin_in_radii = 0.8, most_unequal_radii = 5;
// How far the spring between two beads swings in a substep, in radians. A bead with twelve neighbours is
// stable up to about 0.27.
constexpr double contact_swing = 0.25;

// A damped spring gives back exp(-pi z / sqrt(1 - z²)) of the speed. For none at all, it would need more
// substeps.
float damping_ratio_for(double bounce) {
    const double decay = -std::log(std::max(bounce, 0.05));
    return float(decay / std::hypot(std::numbers::pi, decay));
}

}  // namespace

Swarm::Swarm(World& world, std::vector<BeadSource*> sources)
    : world_(world),
      strays_(world.obstacles),
      sources_(std::move(sources)),
      collide_(sources_[0]->settings.collide),
      batches_of_source_(sources_.size()) {
    for (const BeadSource* source : sources_) {
        smallest_radius_ = std::min(smallest_radius_, source->radius());
        largest_radius_ = std::max(largest_radius_, source->radius());
        expected_speed_ =
            std::max(expected_speed_, expected_speed(world, source->matter) + source->settings.spread);
        if (largest_radius_ > most_unequal_radii * smallest_radius_)
            source->matter.refuse(fmt::format(
                "beads that collide may differ {} times in radius at most, but have from {:.3g} to {:.3g}; "
                "change radius, or give collide = false",
                most_unequal_radii, smallest_radius_, largest_radius_));
    }
    choose_traits();
    choose_substeps();
    add_births(0);
    if (sources_.size() > 1) check_apart();
}

Integrator Swarm::method_of(const BeadSource& source) const {
    // Symplectic Euler lets a heap lie quite still, and Verlet's flight is exact however long the step.
    return source.settings.integrator.value_or(collide_ ? Integrator::symplectic_euler : Integrator::verlet);
}

// Beads are as soft as they may be, since hard ones need short steps: at full speed, they dent by half a
// radius.
void Swarm::choose_traits() {
    const double usual = std::clamp(2 * expected_speed_ / smallest_radius_, 8 * contact_swing / tick,
                                    1000 * contact_swing / tick);
    for (const BeadSource* source : sources_) {
        const Body& body = *source->matter.body;
        const std::optional<double> stiffness = source->settings.stiffness;
        traits_.push_back({float(source->bead_mass()), float(std::sqrt(body.friction)),
                           float(stiffness ? std::sqrt(2 * *stiffness / source->bead_mass()) : usual),
                           damping_ratio_for(body.bounce)});
    }
}

void Swarm::choose_substeps() {
    for (size_t i = 0; i < sources_.size(); ++i) {
        const BeadSource& source = *sources_[i];
        const double needed =
            std::max<double>(stable_substeps(method_of(source), {0, source.matter.body->drag}),
                             collide_ ? std::ceil(traits_[i].frequency * tick / contact_swing) : 1);
        if (needed > most_substeps && !source.settings.substeps)
            source.matter.refuse(
                fmt::format("it needs over {} substeps; lower stiffness or drag", most_substeps));
        needed_substeps_ = std::max(needed_substeps_, int(std::min<double>(needed, most_substeps)));
        if (source.settings.substeps)
            substeps_ = std::max(substeps_, *source.settings.substeps), is_forced_ = true;
    }
    if (!is_forced_) substeps_ = needed_substeps_;
}

void Swarm::check_apart() {
    relink();
    const std::vector<Vec4f>& beads = now_.position.all;
    for (const Batch& batch : batches_) {
        const auto& [starts, rows] = batch.neighbors;
        for (size_t i = 0, bead = batch.collider.begin(); bead < batch.collider.end(); ++i, ++bead) {
            for (size_t row = starts[i / bundle]; row < starts[i / bundle + 1]; ++row) {
                const int32_t other = rows[row].other[i % bundle];
                const auto source = size_t(now_.velocity.all[other].w);
                const float apart = distance(Vec3f(beads[bead]), Vec3f(beads[other]));
                if (source < batch.source && apart < 0.9f * (beads[bead].w + beads[other].w))
                    sources_[batch.source]->matter.refuse(
                        fmt::format("it starts inside {:?}", sources_[source]->matter.name));
            }
        }
    }
}

Swarm::Batch& Swarm::add_batch(uint32_t source, size_t first) {
    batches_of_source_[source].push_back(batches_.size());
    return batches_.emplace_back(
        Batch{source, Collider(*sources_[source]->matter.body, sources_[source]->radius(), first)});
}

void Swarm::add_births(double share_of_tick) {
    for (uint32_t index = 0; index < sources_.size(); ++index) {
        BeadSource& source = *sources_[index];
        size_t born = source.born();
        for (const auto& [position, velocity] : source.births(share_of_tick, now_.position.all)) {
            if (born % beads_in_batch == 0) {
                const size_t first = add_batch(index, now_.position.all.size()).collider.begin();
                const size_t size = first + whole_bundles(std::min(beads_in_batch, source.count() - born));
                now_.position.all.resize(size, Vec4f(0)), now_.velocity.all.resize(size, Vec4f(0));
            }
            Collider& collider = batches_[batches_of_source_[index].back()].collider;
            now_.position.all[collider.end()] = Vec4f(position, source.radius());
            now_.velocity.all[collider.end()] = Vec4f(velocity, index);
            collider.add(), ++born;
        }
    }
}

void Swarm::relink() {
    const BeadGrid grid(now_.position.all, largest_radius_, skin_in_radii * smallest_radius_);
    parallel_for(batches_.size(), [&](size_t i) {
        grid.relink(batches_[i].collider.begin(), batches_[i].collider.end(), batches_[i].neighbors);
    });
}

void Swarm::advance(Batch& batch, const Substep& substep) {
    [[maybe_unused]] const FlushDenormals flush;
    const ParticleKernels& kernels = fastest_particle_kernels();
    const BeadSource& source = *sources_[batch.source];
    const size_t begin = batch.collider.begin(), end = batch.collider.end();
    Vec4f* velocities = next_.velocity.all.data();
    Beads beads{now_.position.all.data(), now_.velocity.all.data(), traits_.data()};
    if (collide_)
        kernels.press(beads, batch.neighbors, substep.h, begin, velocities), beads.velocities = velocities;
    const Air air{world_.gravity, world_.wind, float(source.matter.body->drag)};
    kernels.fly(method_of(source), air, substep.h, beads, begin, end, next_.position.all.data(), velocities);
    batch.collider.resolve(substep, now_, next_);
    Box3f box;
    for (size_t i = begin; i < end; ++i) box.add(Vec3f(velocities[i]));
    batch.velocities = box;
}

void Swarm::step() {
    const float speed = obstacle_speed(world_);
    // A moving obstacle's planes serve only for a few radii.
    const double sweeps = std::ceil(speed * tick / (4 * smallest_radius_));
    const int substeps = is_forced_ ? substeps_ : std::max(substeps_, int(std::min(sweeps, 8.0)));
    const auto h = float(tick / substeps);
    const double too_fast = substeps < needed_substeps_ ? runaway_speed(world_, expected_speed_) : 1e5;
    next_.position.all.resize(now_.position.all.size(), Vec4f(0));
    next_.velocity.all.resize(now_.velocity.all.size(), Vec4f(0));
    float skin_left = 0;
    strays_.begin_tick();
    for (int i = 0; i < substeps && !has_run_away_; ++i) {
        if (collide_ && skin_left <= 0) relink(), skin_left = skin_in_radii * smallest_radius_;
        world_.obstacles.seek(double(i) / substeps);
        const Substep substep{world_.obstacles, strays_, speed, float(i) * h, h};
        parallel_for(batches_.size(), [&](size_t batch) { advance(batches_[batch], substep); });
        std::swap(now_, next_);
        Box3f velocities;
        for (Batch& batch : batches_) {
            batch.collider.push_back(strays_, h, [&](size_t) { return traits_[batch.source].mass; }, now_);
            velocities.add(batch.velocities);
        }
        strays_.end_substep(h);
        // Beads that have fallen off the scene get ever faster, but meet nothing.
        skin_left -= h * std::min(length(velocities.size()), 2 * float(expected_speed_));
        const Vec3f fastest = max(abs(velocities.min), abs(velocities.max));
        has_run_away_ = !(std::max({fastest.x, fastest.y, fastest.z}) < too_fast);
    }
    strays_.end_tick();
    if (!has_run_away_) add_births(1);
}

State Swarm::state(size_t source) const {
    State state;
    state.points.reserve(sources_[source]->born()), state.velocities.reserve(sources_[source]->born());
    for (const uint32_t batch : batches_of_source_[source]) {
        const auto begin = ptrdiff_t(batches_[batch].collider.begin()),
                   end = ptrdiff_t(batches_[batch].collider.end());
        state.points.insert(state.points.end(), now_.position.all.begin() + begin,
                            now_.position.all.begin() + end);
        state.velocities.insert(state.velocities.end(), now_.velocity.all.begin() + begin,
                                now_.velocity.all.begin() + end);
    }

    return state;
}

// Making its state would take one thread as long as a tick of free flight takes them all.
bool Swarm::has_blown_up(size_t source) const {
    const std::span<const uint32_t> own = batches_of_source_[source];
    std::atomic<bool> found = has_run_away_;
    parallel_ranges(own.size(), 16, [&](size_t begin, size_t end) {
        for (const uint32_t batch : own.subspan(begin, end - begin)) {
            const Collider& beads = batches_[batch].collider;
            for (size_t i = beads.begin(); i < beads.end(); ++i) {
                if (is_wild(now_.velocity.all[i]) || is_lost(now_.position.all[i])) found = true;
            }
        }
    });
    return found;
}

std::string Swarm::advice() const {
    if (substeps_ >= needed_substeps_) return "lower its velocity, or that of what hits it";
    return fmt::format("raise substeps from {} to {} or leave it out, or lower {}", substeps_,
                       needed_substeps_, collide_ ? "stiffness" : "drag");
}

void Swarm::transfer(Archive& archive) {
    std::vector<Line> layout;  // Each batch's source and first bead.
    layout.reserve(batches_.size());
    for (const Batch& batch : batches_) layout.push_back({batch.source, uint32_t(batch.collider.begin())});
    archive(layout, now_.position.all, now_.velocity.all);
    for (size_t i = batches_.size(); i < layout.size(); ++i) add_batch(layout[i][0], layout[i][1]);
    for (Batch& batch : batches_)
        batch.collider.transfer(archive), archive(batch.neighbors.starts, batch.neighbors.rows);
    for (BeadSource* source : sources_) source->transfer(archive);
    strays_.transfer(archive);
}

}  // namespace halation::simulate
