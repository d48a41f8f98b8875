#include "simulate/recording.h"

#include <halation/transform.h>

#include <fmt/format.h>
#include <glm/gtc/matrix_inverse.hpp>

#include <cmath>

#include "scene/scan.h"
#include "scene/validate.h"
#include "simulate/fingerprint.h"

namespace halation::simulate {
namespace {

constexpr int64_t widest_stride = 4;  // A tick that is a multiple of this always has a sample.

int64_t ticks_per_sample(size_t bytes_of_last) {
    return bytes_of_last > 3'000'000 ? widest_stride : bytes_of_last > 600'000 ? 2 : 1;
}

// A time that rounding has put beside a tick is at it.
double in_ticks(double seconds) {
    const double ticks = std::max(seconds, 0.0) * ticks_per_second;
    return std::abs(ticks - std::round(ticks)) < 1e-6 ? std::round(ticks) : ticks;
}

void transfer_sample(Archive& archive, State& state) {
    archive(state.motion, state.center, state.points, state.ids, state.haze.places, state.haze.values);
}

// A point that has gone by the later time stays where it was.
State state_between(State from, const State& to, double share) {
    const Vec3d first_center = transform_point(affineInverse(from.motion), from.center);
    from.motion = motion_between(from.motion, to.motion, first_center, share);
    const auto id_of = [](const State& state, size_t i) { return state.ids.empty() ? i : state.ids[i]; };
    for (size_t i = 0, j = 0; i < from.points.size() && j < to.points.size(); ++i) {
        if (id_of(from, i) == id_of(to, j))
            from.points[i] = mix(from.points[i], to.points[j++], float(share));
    }
    from.haze = haze_between(from.haze, to.haze, float(share));
    return from;
}

// Whether a body's look can be trusted with it.
bool could_be_of(const State& state, const Solver& solver, size_t first_point_count) {
    return solver.may_have_points(state.points.size(), first_point_count) &&
           (state.ids.empty() || state.ids.size() == state.points.size()) && is_sound(state.haze) &&
           !find_non_finite(components_of(state.points)) && is_finite(state.center) &&
           is_finite(state.motion) && classify(state.motion, 1e-3) == MapClass();
}

}  // namespace

void check_reachable(double seconds) {
    if (seconds <= longest_run) return;
    throw Error(
        fmt::format("it would have to be simulated for {:g} s; the limit is {:g} s", seconds, longest_run));
}

Recording::Recording(const Scene& scene, uint32_t animation, Tape earlier)
    : scene_(scene), animation_(animation), tape_(std::move(earlier)) {
    const uint64_t fingerprint = fingerprint_of(scene, animation);
    if (tape_.fingerprint != fingerprint) tape_ = {};
    if (tape_.empty() && scene.physics && !scene.physics->saved.empty()) {
        tape_ = Tape(scene.physics->saved);
        if (tape_.fingerprint != fingerprint) {
            throw FileError(scene.physics->saved,
                            "this simulation was saved with other bodies, obstacles, animation or forces; "
                            "simulate again");
        }
    }
    run_ = std::make_unique<Run>(scene, animation);
    for (const State& state : run_->states())
        firsts_.push_back({state.points.size(), {state.haze.origin, state.haze.cell}});
    layout_ = Archive::size_of([&](Archive& archive) { run_->transfer(archive); });
    must_resume_ = !tape_.empty() && !tape_.ending.empty();
    if (!must_resume_) tape_.fingerprint = fingerprint, tape_.layout = layout_;
}

void Recording::start_again() {
    if (run_->ticks() > 0) run_ = std::make_unique<Run>(scene_, animation_);
    tape_.drop_before(tape_.size());
    tape_.layout = layout_, must_resume_ = false, first_kept_ = 0;
}

void Recording::resume() {
    if (!must_resume_) return;
    if (tape_.layout != layout_) {
        throw Error(
            "the saved simulation is from another build or processor, so it cannot be continued; "
            "simulate again");
    }
    Archive archive(tape_.ending);
    run_->transfer(archive);
    if (run_->ticks() < tape_.last_tick() || run_->ticks() - tape_.last_tick() >= widest_stride)
        tape_.refuse_as_damaged();
    tape_.ending = {}, must_resume_ = false;
}

void Recording::keep_if_due() {
    const int64_t now = run_->ticks();
    if (now < first_kept_ || now <= tape_.last_tick() || now % ticks_per_sample(tape_.last_size()) != 0)
        return;
    tape_.add(now, Archive::bytes_of([&](Archive& archive) {
                  for (const State& state : run_->states())
                      transfer_sample(archive, const_cast<State&>(state));  // It only reads.
              }));
}

std::vector<State> Recording::sample(size_t index) {
    const std::string bytes = tape_.read(index);
    Archive archive(bytes);
    std::vector<State> states;
    for (const auto& [point_count, haze] : firsts_) {
        transfer_sample(archive, states.emplace_back(State{.haze = haze}));
        if (!could_be_of(states.back(), run_->solver_of(states.size() - 1), point_count))
            tape_.refuse_as_damaged();
    }
    return states;
}

// It stops only where there is a sample to be had.
bool Recording::run_until(const std::function<bool()>& is_there, const CarryOn& carry_on) {
    resume();
    for (keep_if_due(); !is_there(); keep_if_due()) {
        const int64_t now = run_->ticks();
        if (carry_on && now % widest_stride == 0 && !carry_on(double(now) * tick)) return false;
        run_->step();
    }
    return true;
}

bool Recording::cover(double from, double to, const CarryOn& carry_on) {
    check_reachable(to);
    const int64_t first = int64_t(in_ticks(from)) / widest_stride * widest_stride;
    if (tape_.empty() ? first < run_->ticks() : int64_t(in_ticks(from)) < tape_.tick_of(0)) {
        start_again();
    } else if (tape_.empty()) {
        first_kept_ = first;
    }
    const auto is_covered = [&] { return double(tape_.last_tick()) >= in_ticks(to); };
    return is_covered() || run_until(is_covered, carry_on);
}

bool Recording::run_to(int64_t ticks, const CarryOn& carry_on) {
    check_reachable(double(ticks) / ticks_per_second);
    return run_until([&] { return run_->ticks() >= ticks; }, carry_on);
}

const Run& Recording::present() {
    resume();
    return *run_;
}

void Recording::forget_before(double seconds) {
    tape_.drop_before(tape_.index_at(int64_t(in_ticks(seconds))));
}

SceneState Recording::state_at(double seconds) {
    SceneState shown = halation::state_at(scene_, Moment{animation_, seconds});
    cover(seconds, seconds);
    const double place = in_ticks(seconds);
    const size_t index = tape_.index_at(int64_t(place));
    std::vector<State> states = sample(index);
    if (const auto before = double(tape_.tick_of(index)); place > before) {
        const std::vector<State> next = sample(index + 1);
        const double share = (place - before) / (double(tape_.tick_of(index + 1)) - before);
        for (size_t i = 0; i < states.size(); ++i)
            states[i] = state_between(std::move(states[i]), next[i], share);
    }
    run_->show(states, shown);
    return shown;
}

void Recording::note_ending() {
    if (must_resume_) return;
    const bool can_go_on = !run_->has_failed() && run_->ticks() >= tape_.last_tick();
    tape_.ending = can_go_on ? Archive::bytes_of([&](Archive& archive) { run_->transfer(archive); }) : "";
}

void Recording::save(const std::filesystem::path& file) {
    cover(0, 0);
    note_ending();
    tape_.save(file);
}

Tape Recording::suspend() && {
    note_ending();
    return std::move(tape_);
}

}  // namespace halation::simulate
