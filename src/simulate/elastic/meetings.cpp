#include "simulate/elastic/meetings.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/loops.h"

namespace halation::simulate::elastic {
namespace {

// The part of a hull that is near a box.
class HullPatch {
public:
    struct Foot {
        Triangle corners;
        Vec3f weights, position;
    };

    HullPatch(const SoftBody& body, const Box3f& region, float reach) : points_(body.hull_points) {
        std::vector<Box3f> boxes;
        for (const Triangle& triangle : body.shape.hull.triangles) {
            Box3f box;
            for (const uint32_t i : triangle) box.add(points_[i]);
            if (overlap(grown(box, reach), region)) boxes.push_back(box), triangles_.push_back(triangle);
        }
        tree_ = BoxTree(boxes);
    }

    [[nodiscard]] std::optional<Foot> nearest(const Vec3f& point, float reach) const {
        std::optional<Foot> best;
        const auto matters = [&](const Box3f& box) { return squared_distance(box, point) < reach * reach; };
        tree_.search(point, matters, [&](uint32_t index) {
            const auto& [a, b, c] = triangles_[index];
            const Vec3f weights = nearest_weights(point, points_[a], points_[b], points_[c]),
                        foot = glm::mat3(points_[a], points_[b], points_[c]) * weights;
            if (distance(point, foot) < reach)
                reach = distance(point, foot), best = {triangles_[index], weights, foot};
        });
        return best;
    }

private:
    std::span<const Vec3f> points_;
    std::vector<Triangle> triangles_;
    BoxTree tree_;
};

// Where the other body is thick, the point may be behind its surface. Where it is thin there is no telling,
// so it is padded instead.
std::optional<Contact> contact_at(SoftBody& body, uint32_t point, SoftBody& other,
                                  const HullPatch::Foot& foot) {
    const float side = other.shape.shortest_side();
    Vec3f outward(0);
    bool is_thick = true;
    for (int k = 0; k < 3; ++k) {
        outward += foot.weights[k] * other.outward(foot.corners[k]);
        is_thick = is_thick && other.shape.hull.normals[foot.corners[k]] != Vec3f(0);
    }
    const Vec3f away = body.hull_points[point] - foot.position;
    const auto& [a, b, c] = foot.corners;
    const std::vector<Vec3f>& corners = other.hull_points;
    Vec3f normal =
        length(away) > 1e-3f * side ? away : cross(corners[b] - corners[a], corners[c] - corners[a]);
    if (!(length(normal) > 0)) return std::nullopt;
    normal = normalize(dot(normal, is_thick ? outward : away) < 0 ? -normal : normal);
    if (dot(normal, body.outward(point)) > 0) return std::nullopt;  // Surfaces that meet face each other.
    const int heaviest = std::ranges::max({0, 1, 2}, {}, [&](int k) { return foot.weights[k]; });
    return Contact{
        .body = &body,
        .point = point,
        .other = &other,
        .other_point = foot.corners[heaviest],
        .normal = normal,
        .gap = dot(normal, corners[foot.corners[heaviest]] - foot.position) - (is_thick ? 0 : 0.2f * side),
        .friction = float(combined_friction(*body.matter.body, other.matter.body))};
}

// No node of one is faster than this, as any of the other's sees it.
float closing_speed(const SoftBody& body, const SoftBody& other) {
    const auto range = [](const SoftBody& one) {
        Box3f box;
        for (const Vec4f& velocity : one.velocities) box.add(Vec3f(velocity));
        return box;
    };
    const Box3f mine = range(body), theirs = range(other);
    return length(max(mine.max - theirs.min, theirs.max - mine.min));
}

}  // namespace

void check_apart(const SoftBody& body, const SoftBody& other) {
    if (!overlap(body.bounds, other.bounds)) return;
    for (uint32_t i = 0; i < body.hull_points.size(); ++i) {
        if (other.shape.buries(body.hull_points[i] - 0.45f * body.shape.shortest_side() * body.outward(i)))
            body.matter.refuse(fmt::format("it starts inside {:?}", other.matter.name));
    }
}

std::vector<Contact> find_meetings(SoftBody& body, SoftBody& other) {
    const float side = other.shape.shortest_side();
    const float farthest = side + 2 * float(tick) * (body.top_speed + other.top_speed);
    if (!overlap(grown(body.bounds, farthest), other.bounds)) return {};
    const float reach = 0.6f * side + 1.2f * float(tick) * closing_speed(body, other);
    const HullPatch patch(other, body.bounds, reach);
    return collect_ranges<Contact>(
        body.hull_points.size(), 256, [&](size_t begin, size_t end, std::vector<Contact>& contacts) {
            for (auto i = uint32_t(begin); i < end; ++i) {
                const auto foot = body.is_loose(i) ? patch.nearest(body.hull_points[i], reach) : std::nullopt;
                if (const auto contact = foot ? contact_at(body, i, other, *foot) : std::nullopt)
                    contacts.push_back(*contact);
            }
        });
}

Contact meeting_now(Contact contact, const Bdf2Step& step) {
    contact.gap += dot(contact.normal, contact.body->hull_points[contact.point] -
                                           contact.other->hull_points[contact.other_point]);
    contact.stiffness =
        std::min(contact.body->contact_stiffness(step), contact.other->contact_stiffness(step));
    return contact;
}

}  // namespace halation::simulate::elastic
