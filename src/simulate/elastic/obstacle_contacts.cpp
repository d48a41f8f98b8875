#include "simulate/elastic/obstacle_contacts.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace halation::simulate::elastic {

void ObstacleContacts::check_outside(const SoftBody& body) const {
    const float side = body.shape.shortest_side();
    std::vector<Vec3f> loose;
    for (uint32_t i = 0; i < body.hull_points.size(); ++i) {
        if (body.is_loose(i)) loose.push_back(body.hull_points[i]);
    }
    obstacles_.check_outside(body.matter, loose, 0.1f * side);
    // Its hull knows nothing of a sheet that cuts through it, or of what lies wholly within. But a pinned
    // body may well be on a stick.
    for (size_t i = 0; i < body.positions.size() && body.held.empty(); ++i) {
        const Vec3f node = body.positions[i];
        if (!body.shape.buries(node)) continue;
        for (const Touch& touch : obstacles_.near(node, 0.9f * side)) {
            if (touch.obstacle != Touch::wall && body.shape.buries(node - touch.distance * touch.normal))
                body.matter.refuse(
                    fmt::format("it starts inside {:?}", obstacles_.all[touch.obstacle].matter.name));
        }
    }
}

void ObstacleContacts::find(SoftBody& body, const Bdf2Step& step, std::vector<Contact>& contacts) const {
    float reach = body.shape.shortest_side() / 2 + 2 * step.length * body.top_speed;
    const Box3f around = grown(body.bounds, reach);
    if (!obstacles_.may_touch(around)) return;
    reach += float(tick) * obstacles_.top_speed(around);

    constexpr size_t points_in_a_task = 512;
    const float stiffness = body.contact_stiffness(step);
    const auto find_among = [&](size_t begin, size_t end, std::vector<Contact>& found) {
        for (uint32_t i = begin; i < end; ++i) {
            if (!body.is_loose(i)) continue;
            const Vec3f& safe = body.grips[i].safe;
            for (const Touch& touch : obstacles_.near(safe, reach)) {
                const auto [strayed, straying] = strays_.at(touch.obstacle, safe);
                found.push_back(
                    {.body = &body,
                     .point = i,
                     .obstacle = touch.obstacle,
                     .normal = touch.normal,
                     .gap = touch.distance + dot(touch.normal, body.hull_points[i] - safe - strayed),
                     .shift = step.length * (touch.velocity + straying),
                     .friction = float(combined_friction(*body.matter.body, obstacles_.body_of(touch))),
                     .stiffness = stiffness});
            }
        }
    };
    std::vector<Contact> found = collect_ranges<Contact>(body.grips.size(), points_in_a_task, find_among);
    soften_for_rigid_bodies(step, found);
    contacts.insert(contacts.end(), found.begin(), found.end());
}

// A rigid body feels its pushes only after the step, so for it the springs are explicit. They are stable as
// long as all of them together would not move it by more than their depth in a step.
void ObstacleContacts::soften_for_rigid_bodies(const Bdf2Step& step, std::span<Contact> contacts) const {
    const auto mobility = [&](const Contact& contact) {
        return strays_.mobility(contact.obstacle, contact.body->hull_points[contact.point], contact.normal);
    };
    std::map<uint32_t, float> mobilities;  // Summed over the contacts that are likely to press.
    for (const Contact& contact : contacts) {
        if (!strays_.yields(contact.obstacle, contact.normal)) continue;
        const Vec3f velocity =
            contact.body->shape.hull.anchors[contact.point].blend(contact.body->velocities.data());
        const float depth = std::max(-contact.gap, contact.depth(step.length * velocity - contact.shift));
        mobilities[contact.obstacle] +=
            mobility(contact) *
            std::clamp(1 + depth / (0.05f * contact.body->shape.shortest_side()), 0.f, 1.f);
    }
    for (Contact& contact : contacts) {
        if (!strays_.yields(contact.obstacle, contact.normal)) continue;
        const float in_all = std::max(mobilities[contact.obstacle], mobility(contact));
        contact.stiffness = std::min(contact.stiffness, 0.6f / (in_all * step.length * step.length));
    }
}

}  // namespace halation::simulate::elastic
