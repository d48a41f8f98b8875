#include "simulate/fluid/corner_contacts.h"

#include <algorithm>
#include <cmath>

namespace halation::simulate::fluid {
namespace {

constexpr float touching = 0.35f, stencil_reach = 1.5f;  // In cells.

}  // namespace

void CornerContacts::survey(const Int3& place, Survey& found) const {
    for (int i = 0; i < cells_in_block; ++i) {
        for (const Touch& touch : scale_.distinct_near(world_.obstacles, place * block_side + cell_of(i),
                                                       BlockCache<Survey>::reach)) {
            if (touch.distance < stencil_reach || touch.velocity != Vec3f(0))
                (world_.obstacles.is_rigid(touch) ? found.rigid : found.fixed).push_back({i, touch});
        }
    }
}

void CornerContacts::resolve(std::span<const Bucket> buckets, double share_done, float seconds,
                             ContinuumGrid& continuum) {
    const BlockGrid& grid = continuum.grid;
    if (share_done == 0) cache_.forget_moving(world_.obstacles, scale_);
    const std::vector<const Survey*> surveys = cache_.of_blocks(
        grid, world_.obstacles, scale_,
        [&](const Int3& place, Survey& found) { found.share_done = share_done, survey(place, found); });
    // A block has the friction of the body that has most particles in it, or else next to it.
    std::vector<std::pair<size_t, uint32_t>> owners(grid.size());
    for (const Bucket& bucket : bodies_.size() > 1 ? buckets : std::span<const Bucket>()) {
        for (const uint32_t block : grid.around(bucket.block))
            owners[block] =
                std::max(owners[block], {block == bucket.block ? bucket.count + 1 : 1, bucket.body});
    }
    const auto resolve_all = [&](uint32_t block, std::vector<Contact> Survey::* contacts) {
        if (surveys[block] == nullptr) return;
        const auto elapsed = float((share_done - surveys[block]->share_done) * tick);
        for (const Contact& contact : surveys[block]->*contacts) {
            if (continuum.mass.block(block)[contact.cell] > 0)
                resolve(block, contact, elapsed, *bodies_[owners[block].second]->body, continuum);
        }
    };
    for (uint32_t block = 1; block < grid.size(); ++block) resolve_all(block, &Survey::rigid);
    grid.for_each([&](uint32_t block) { resolve_all(block, &Survey::fixed); });
    strays.end_substep(seconds);
}

void CornerContacts::resolve(uint32_t block, const Contact& contact, float elapsed, const Body& body,
                             ContinuumGrid& continuum) {
    const auto& [index, touch] = contact;
    const bool is_rigid = world_.obstacles.is_rigid(touch);
    const Vec3f place = scale_.to_space(continuum.grid.place(block) * block_side + cell_of(index));
    const Strays::Drift drift = is_rigid ? strays.at(touch.obstacle, place) : Strays::Drift();
    Vec3f normal = touch.normal;
    const float distance =
        touch.distance - dot(normal, touch.velocity * elapsed + drift.offset / scale_.cell);
    const auto mass_beside = [&](float side) {
        const Vec3f point = Vec3f(cell_of(index)) + normal * std::clamp(side - distance, -7.f, 7.f);
        return continuum.mass[continuum.grid.locate(block, Int3(point + 8.5f) - 8)];
    };
    // A sheet has no inside. But if there is more matter beyond it, this corner is behind it.
    if (distance > -touching && distance < stencil_reach && touch.obstacle != Touch::wall &&
        mass_beside(-1) > 2 * mass_beside(1)) {
        normal = -normal;
    } else if (distance > touching) {
        return;
    }
    const size_t at = size_t(block) * cells_in_block + index;
    Vectors& velocities = continuum.velocity;
    const Vec3f velocity = Vec3f(velocities[0][at], velocities[1][at], velocities[2][at]) - touch.velocity -
                           drift.velocity / scale_.cell;
    const float closing = -dot(velocity, normal);
    if (closing <= 0) return;
    const Vec3f along = velocity + closing * normal;
    const auto grip = float(combined_friction(body, world_.obstacles.body_of(touch))) * closing;
    Vec3f change = closing * normal - along * std::min(grip / std::max(length(along), 1e-20f), 1.f);
    if (is_rigid) {
        const double mass = continuum.mass[at] * std::pow(scale_.cell / 2, 3);
        if (strays.yields(touch.obstacle, normal) && length(change) > 0)
            change /= float(1 + mass * strays.mobility(touch.obstacle, place, normalize(change)));
        strays.push(touch.obstacle, normal, place, Vec3d(change) * (-mass * scale_.cell));
    }
    for (int axis = 0; axis < 3; ++axis) velocities[axis][at] += change[axis];
}

}  // namespace halation::simulate::fluid
