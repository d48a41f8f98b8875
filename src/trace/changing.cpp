#include "trace/changing.h"

#include <algorithm>

namespace halation {

std::vector<ChangingAccelerator::Member> ChangingAccelerator::members_of(const Stage& stage,
                                                                         std::span<const int32_t> instances) {
    std::vector<Member> members;
    for (const int32_t i : instances)
        members.push_back({i, stage.mesh_of(i).version, to_stage(stage.instances[i])});
    return members;
}

void ChangingAccelerator::update(const Stage& stage, std::span<const int32_t> instances, bool may_split) {
    std::vector<int32_t> fields, strands, triangles;
    for (const int32_t i : instances) {
        const StageMaterial& material = stage.material_of(i);
        (material.on_field ? fields : material.on_strands ? strands : triangles).push_back(i);
    }
    update_triangles(stage, triangles, may_split);
    if (make_fields_ == nullptr) return;
    const auto follow = [&](std::span<const int32_t> group, std::vector<Member>& members,
                            std::unique_ptr<Accelerator>& accelerator) {
        std::vector<Member> now = members_of(stage, group);
        if (now == members) return;
        accelerator = group.empty() ? nullptr : make_fields_(stage, group);
        members = std::move(now);
    };
    follow(fields, field_members_, fields_), follow(strands, strand_members_, strands_);
}

void ChangingAccelerator::update_triangles(const Stage& stage, std::span<const int32_t> instances,
                                           bool may_split) {
    std::vector<Member> now = members_of(stage, instances);
    if (still_ && now == members_ && (may_split || !moving_)) return;

    // Those of `now` that are as they were in a list. All lists are in the order of their instances.
    const auto unchanged_in = [&](const std::vector<Member>& before) {
        std::vector<Member> same;
        std::ranges::copy_if(now, std::back_inserter(same), [&](const Member& member) {
            const auto old = std::ranges::lower_bound(before, member.instance, {}, &Member::instance);
            return old != before.end() && *old == member;
        });
        return same;
    };
    const auto triangles_in = [&](const std::vector<Member>& list) {
        uint64_t count = 0;
        for (const Member& member : list) count += stage.mesh_of(member.instance).triangle_count;
        return count;
    };
    std::vector<Member> still = may_split ? unchanged_in(still_members_) : now;
    if (const auto resting = unchanged_in(members_);
        may_split && triangles_in(resting) > 2 * triangles_in(still))
        still = resting;
    if (2 * triangles_in(still) < triangles_in(now)) still = now;

    std::vector<int32_t> stay, move;
    for (const Member& member : still) stay.push_back(member.instance);
    std::ranges::set_difference(instances, stay, std::back_inserter(move));
    members_.clear();  // Should a build throw, nothing passes for up to date.
    if (!still_ || still != still_members_) {
        still_.reset();
        still_ = make_accelerator(kind_, stage, stay, make_bvh_);
    }
    still_members_ = std::move(still);
    moving_ = move.empty() ? nullptr : make_accelerator(kind_, stage, move, make_bvh_);
    members_ = std::move(now);
}

void ChangingAccelerator::closest(const Rays& rays, Query query, Hit* hits) const {
    still_->closest(rays, query, hits);
    for (const Accelerator* another : {moving_.get(), fields_.get(), strands_.get()}) {
        if (another == nullptr) continue;
        std::vector<Vec4f> shortened(rays.directions, rays.directions + rays.count);
        for (size_t i = 0; i < rays.count; ++i) {
            if (hits[i].instance != Hit::nothing) shortened[i].w = hits[i].distance;
        }
        std::vector<Hit> others(rays.count);
        another->closest({rays.origins, shortened.data(), rays.count}, query, others.data());
        for (size_t i = 0; i < rays.count; ++i) {
            if (others[i].instance != Hit::nothing &&
                (hits[i].instance == Hit::nothing || others[i].distance < hits[i].distance))
                hits[i] = others[i];
        }
    }
}

void ChangingAccelerator::blocked(const Rays& rays, uint8_t* blocked) const {
    still_->blocked(rays, blocked);
    for (const Accelerator* another : {moving_.get(), fields_.get(), strands_.get()}) {
        if (another == nullptr) continue;
        std::vector<Vec4f> shortened(rays.directions, rays.directions + rays.count);
        for (size_t i = 0; i < rays.count; ++i) {
            if (blocked[i] != 0) shortened[i].w = -1;
        }
        std::vector<uint8_t> others(rays.count);
        another->blocked({rays.origins, shortened.data(), rays.count}, others.data());
        for (size_t i = 0; i < rays.count; ++i) blocked[i] |= others[i];
    }
}

}  // namespace halation
