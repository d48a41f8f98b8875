#include "simulate/fluid/corner_contacts.h"

#include <algorithm>
#include <cmath>

namespace halation::simulate::fluid {

void CornerContacts::resolve(std::span<const Bucket> buckets, double share_done, float seconds,
                             ContinuumGrid& continuum, Reactions& reactions) {
    const BlockGrid& grid = continuum.grid;
    if (share_done == 0) cache_.forget_moving(world_.obstacles, scale_);
    const std::vector<const Survey*> surveys =
        cache_.of_blocks(grid, world_.obstacles, scale_, [&](const Int3& place, Survey& survey) {
            survey.share_done = share_done;
            for (int i = 0; i < cells_in_block; ++i) {
                for (const Touch& touch : scale_.near(world_.obstacles, place * block_side + cell_of(i),
                                                      BlockCache<Survey>::reach)) {
                    if (touch.distance < 1.5f || touch.velocity != Vec3f(0))
                        survey.contacts.push_back({i, touch});
                }
            }
        });
    // A block has the friction of the body that has most particles in it, or else next to it.
    std::vector<std::pair<size_t, uint32_t>> owners(grid.size());
    for (const Bucket& bucket : bodies_.size() > 1 ? buckets : std::span<const Bucket>()) {
        for (const uint32_t block : grid.around(bucket.block))
            owners[block] =
                std::max(owners[block], {block == bucket.block ? bucket.count + 1 : 1, bucket.body});
    }
    std::vector<std::vector<Knock>> knocks(grid.size());
    grid.for_each([&](uint32_t block) {
        if (surveys[block] != nullptr)
            resolve(block, *surveys[block], share_done, *bodies_[owners[block].second]->body, continuum,
                    knocks[block]);
    });
    const double cell = scale_.cell;
    for (const std::vector<Knock>& some : knocks) {
        for (const auto& [obstacle, where, impulse] : some) {
            reactions.add(obstacle, scale_.to_space(where), Vec3d(impulse) * (std::pow(cell, 4) / 8),
                          cell * cell * seconds / tick);
        }
    }
}

void CornerContacts::resolve(uint32_t block, const Survey& survey, double share_done, const Body& body,
                             ContinuumGrid& continuum, std::vector<Knock>& knocks) const {
    constexpr float touching = 0.35f;
    const auto elapsed = float((share_done - survey.share_done) * tick);
    for (const auto& [index, touch] : survey.contacts) {
        const size_t at = size_t(block) * cells_in_block + index;
        if (continuum.mass[at] == 0) continue;
        Vec3f normal = touch.normal;
        const float distance = touch.distance - dot(normal, touch.velocity) * elapsed;
        const auto mass_beside = [&](float side) {
            const Vec3f point = Vec3f(cell_of(index)) + normal * std::clamp(side - distance, -7.f, 7.f);
            return continuum.mass[continuum.grid.locate(block, Int3(point + 8.5f) - 8)];
        };
        // A sheet has no inside. But if there is more matter beyond it, this corner is behind it.
        if (distance > -touching && distance < 1.5f && touch.obstacle != Touch::wall &&
            mass_beside(-1) > mass_beside(1)) {
            normal = -normal;
        } else if (distance > touching) {
            continue;
        }
        Vectors& velocities = continuum.velocity;
        const Vec3f velocity =
            Vec3f(velocities[0][at], velocities[1][at], velocities[2][at]) - touch.velocity;
        const float closing = -dot(velocity, normal);
        if (closing <= 0) continue;
        const Vec3f along = velocity + closing * normal;
        const auto grip = float(combined_friction(body, world_.obstacles.body_of(touch))) * closing;
        const Vec3f change = closing * normal - along * std::min(grip / std::max(length(along), 1e-20f), 1.f);
        for (int axis = 0; axis < 3; ++axis) velocities[axis][at] += change[axis];
        if (world_.obstacles.is_rigid(touch)) {
            knocks.push_back({touch.obstacle, continuum.grid.place(block) * block_side + cell_of(index),
                              -change * continuum.mass[at]});
        }
    }
}

}  // namespace halation::simulate::fluid
