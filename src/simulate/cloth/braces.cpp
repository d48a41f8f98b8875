#include "simulate/cloth/braces.h"

#include <halation/transform.h>

#include "simulate/tick.h"

namespace halation::simulate::cloth {

Braces::Load& Braces::load_of(uint32_t obstacle) {
    const auto [entry, is_new] = loads_.try_emplace(obstacle);
    if (is_new) place(obstacle, entry->second);
    return entry->second;
}

void Braces::place(uint32_t obstacle, Load& load) const {
    const auto& [mass, center, inertia] = *obstacles_.all[obstacle].heft;
    const Mat4d motion = obstacles_.all[obstacle].motion(share_);
    load.mass = mass, load.center = transform_point(motion, center);
    load.inertia = Mat3d(motion) * inertia * transpose(Mat3d(motion)),
    load.per_inertia = inverse(load.inertia);
}

Vec3f Braces::strayed(uint32_t obstacle, const Vec3f& place) const {
    const auto found = yields(obstacle) ? loads_.find(obstacle) : loads_.end();
    if (found == loads_.end()) return Vec3f(0);
    const Load& load = found->second;
    return load.stray.shift + cross(load.stray.turn, Vec3d(place) - load.center);
}

void Braces::begin_stride(const Stride& stride) {
    rows_.clear(), share_ = stride.from;
    for (auto& [obstacle, load] : loads_) place(obstacle, load);
}

void Braces::add(const Brace& brace) {
    rows_.push_back({brace, yields(brace.obstacle) ? &load_of(brace.obstacle) : nullptr});
}

void Braces::solve_row(const Row& row, Points& points, float time, float substep) {
    const auto& [brace, load] = row;
    Vec3f shift(0), earlier(0);
    float mobility = 0;
    for (int i = 0; i < 3; ++i) {
        const Vec4f& now = points.now[brace.points[i]];
        shift += brace.weights[i] * Vec3f(now),
            earlier += brace.weights[i] * Vec3f(points.before[brace.points[i]]);
        mobility += brace.weights[i] * brace.weights[i] * now.w;
    }
    Vec3f motion = shift - earlier - brace.velocity * substep;
    const Vec3d arm = load != nullptr ? Vec3d(brace.place) - load->center : Vec3d(0);
    if (load != nullptr) shift -= load->stray.shift + cross(load->stray.turn, arm);
    const float depth = dot(brace.normal, brace.velocity * time - shift) - brace.room;
    if (depth <= 0 && !brace.pulls) return;
    if (load != nullptr) motion -= (load->rate.shift + cross(load->rate.turn, arm)) * double(substep);

    const Vec3f slip = motion - brace.normal * dot(motion, brace.normal);
    const Vec3f push =
        brace.normal * depth - slip * std::min(brace.friction * depth / (length(slip) + 1e-20f), 1.f);
    if (load != nullptr) {
        const Vec3d lever = cross(arm, Vec3d(push) / (length(Vec3d(push)) + 1e-30));
        mobility += float(1 / load->mass + dot(lever, load->per_inertia * lever));
    }
    const Vec3f impulse = push / mobility;
    for (int i = 0; i < 3; ++i) {
        Vec4f& now = points.now[brace.points[i]];
        now += Vec4f(impulse * (brace.weights[i] * now.w), 0);
    }
    if (load == nullptr) return;
    const Stray change{Vec3d(-impulse) / load->mass, load->per_inertia * cross(arm, Vec3d(-impulse))};
    load->stray.shift += change.shift, load->rate.shift += change.shift / double(substep);
    load->stray.turn += change.turn, load->rate.turn += change.turn / double(substep);
}

void Braces::solve(Points& points, float time, float substep) {
    for (auto& [obstacle, load] : loads_)
        load.stray.shift += load.rate.shift * double(substep),
            load.stray.turn += load.rate.turn * double(substep);
    for (const Row& row : rows_) solve_row(row, points, time, substep);
}

// A change of velocity p that is spread over a tick moves a body by p / 2 on average, and its path counts
// that from the start. An error e in place and r in velocity are both gone after two ticks if p = e / tick
// + 1.5 r.
void Braces::end_tick() {
    const auto catch_up = [](const Vec3d& stray, Vec3d& rate, Vec3d& given) {
        rate -= given / 2.0, given = stray / tick + 1.5 * rate, rate -= given / 2.0;
    };
    share_ = 1;
    for (auto& [obstacle, load] : loads_) {
        place(obstacle, load);
        catch_up(load.stray.shift, load.rate.shift, load.given.shift);
        catch_up(load.stray.turn, load.rate.turn, load.given.turn);
        obstacles_.push(obstacle, load.center, load.mass * load.given.shift);
        obstacles_.all[obstacle].angular_impulse += load.inertia * load.given.turn;
    }
    // One that has caught up is let go, so that it can sleep.
    std::erase_if(loads_, [](const auto& entry) {
        return length(entry.second.given.shift) + length(entry.second.given.turn) < 1e-12;
    });
}

void Braces::transfer(Archive& archive) {
    for (uint32_t obstacle = 0; obstacle < obstacles_.all.size(); ++obstacle) {
        uint8_t is_touched = loads_.contains(obstacle);
        archive(is_touched);
        if (is_touched != 0 && yields(obstacle)) archive(load_of(obstacle));
    }
}

}  // namespace halation::simulate::cloth
