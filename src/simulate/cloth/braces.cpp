#include "simulate/cloth/braces.h"

namespace halation::simulate::cloth {

Stray& Braces::load_of(uint32_t obstacle) {
    const auto [entry, is_new] = loads_.try_emplace(obstacle);
    if (is_new) entry->second.place(obstacles_.all[obstacle], share_);
    return entry->second;
}

Vec3f Braces::strayed(uint32_t obstacle, const Vec3f& place) const {
    const auto found = yields(obstacle) ? loads_.find(obstacle) : loads_.end();
    return found != loads_.end() ? found->second.at(found->second.offset, place) : Vec3d(0);
}

void Braces::begin_stride(const Stride& stride) {
    rows_.clear(), share_ = stride.from;
    for (auto& [obstacle, load] : loads_) load.place(obstacles_.all[obstacle], share_);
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
    if (load != nullptr) shift -= load->at(load->offset, brace.place);
    const float depth = dot(brace.normal, brace.velocity * time - shift) - brace.room;
    if (depth <= 0 && !brace.pulls) return;
    if (load != nullptr) motion -= load->at(load->rate, brace.place) * double(substep);

    const Vec3f slip = motion - brace.normal * dot(motion, brace.normal);
    const Vec3f push =
        brace.normal * depth - slip * std::min(brace.friction * depth / (length(slip) + 1e-20f), 1.f);
    if (load != nullptr)
        mobility += float(load->mobility(brace.place, Vec3d(push) / (length(Vec3d(push)) + 1e-30)));
    const Vec3f impulse = push / mobility;
    for (int i = 0; i < 3; ++i) {
        Vec4f& now = points.now[brace.points[i]];
        now += Vec4f(impulse * (brace.weights[i] * now.w), 0);
    }
    if (load == nullptr) return;
    const Stray::Twist change = load->response(brace.place, -impulse);
    load->offset.add(change), load->rate.add({change.shift / double(substep), change.turn / double(substep)});
}

void Braces::solve(Points& points, float time, float substep) {
    for (auto& [obstacle, load] : loads_) load.coast(substep);
    for (const Row& row : rows_) solve_row(row, points, time, substep);
}

void Braces::end_tick() {
    for (auto entry = loads_.begin(); entry != loads_.end();) {
        Obstacle& body = obstacles_.all[entry->first];
        entry->second.place(body, 1);
        entry = entry->second.hand_over(body) ? std::next(entry) : loads_.erase(entry);
    }
}

void Braces::transfer(Archive& archive) {
    for (uint32_t obstacle = 0; obstacle < obstacles_.all.size(); ++obstacle) {
        uint8_t is_touched = loads_.contains(obstacle);
        archive(is_touched);
        if (is_touched != 0 && yields(obstacle)) archive(load_of(obstacle));
    }
}

}  // namespace halation::simulate::cloth
