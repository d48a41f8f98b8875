#include "simulate/shell.h"

#include <algorithm>
#include <cmath>

namespace halation::simulate {

// By the regions of the corners and the edges (Ericson 2005, "Real-Time Collision Detection", 5.1.5).
Vec3f nearest_weights(const Vec3f& point, const Vec3f& a, const Vec3f& b, const Vec3f& c) {
    const Vec3f ab = b - a, ac = c - a;
    const auto along_edges = [&](const Vec3f& corner) {
        return Vec2f(dot(ab, point - corner), dot(ac, point - corner));
    };
    const Vec2f from_a = along_edges(a), from_b = along_edges(b), from_c = along_edges(c);
    const float past_b = from_b.y - from_b.x, before_c = from_c.x - from_c.y;
    if (from_a.x <= 0 && from_a.y <= 0) return {1, 0, 0};
    if (from_b.x >= 0 && past_b <= 0) return {0, 1, 0};
    if (from_c.y >= 0 && before_c <= 0) return {0, 0, 1};
    const auto area = [](Vec2f p, Vec2f q) { return p.x * q.y - p.y * q.x; };
    Vec3f weights(area(from_b, from_c), area(from_c, from_a), area(from_a, from_b));
    if (weights.z <= 0 && from_a.x >= 0 && from_b.x <= 0) {
        weights = {-from_b.x, from_a.x, 0};
    } else if (weights.y <= 0 && from_a.y >= 0 && from_c.y <= 0) {
        weights = {-from_c.y, 0, from_a.y};
    } else if (weights.x <= 0 && past_b >= 0 && before_c >= 0) {
        weights = {0, before_c, past_b};
    }
    const float sum = weights.x + weights.y + weights.z;
    return sum > 0 ? weights / sum : Vec3f(1, 0, 0);
}

Shell::Shell(Surface shape) : surface_(std::move(shape)), closed_(surface_.is_closed()) {
    reshape(surface_.points);
}

void Shell::reshape(std::vector<Vec3f> points) {
    surface_.points = std::move(points);
    std::vector<Box3f> boxes;
    normals_.clear(), slack_ = 0;
    for (const Triangle& triangle : surface_.triangles) {
        const Vec3f a = surface_.points[triangle[0]], b = surface_.points[triangle[1]],
                    c = surface_.points[triangle[2]];
        boxes.push_back({min(a, min(b, c)), max(a, max(b, c))});
        const Vec3d normal = cross(Vec3d(b - a), Vec3d(c - a));
        normals_.emplace_back(length(normal) > 0 ? normalize(normal) : normal);
        slack_ = std::max(slack_, 5e-7f * length(a));
    }
    tree_ = BoxTree(boxes);
}

std::optional<Shell::Foot> Shell::nearest(const Vec3f& point, float reach,
                                          std::span<const Foot> earlier) const {
    const auto stands_out = [&](const Vec3f& middle, const Vec3f& half_size) {
        return std::ranges::all_of(earlier, [&](const Foot& foot) {
            return dot(middle - point, foot.normal) + dot(half_size, abs(foot.normal)) + foot.distance >
                   8 * slack_;
        });
    };
    std::optional<Foot> best;
    float best_facing = 0;
    const auto matters = [&](const Box3f& box) {
        return squared_distance(box, point) <= (reach + slack_) * (reach + slack_) &&
               stands_out(box.center(), box.size() / 2.f);
    };
    tree_.search(point, matters, [&](uint32_t triangle) {
        const auto& [i, j, k] = surface_.triangles[triangle];
        const Vec3f a = surface_.points[i], b = surface_.points[j], c = surface_.points[k],
                    face = normals_[triangle];
        const Vec3f weights = nearest_weights(point, a, b, c);
        const float height = dot(point - a, face);
        const bool within = std::min({weights.x, weights.y, weights.z}) > 0;
        const Vec3f away = within ? height * face : point - a - weights.y * (b - a) - weights.z * (c - a);
        const float distance = length(away);
        if (distance > reach + slack_ || face == Vec3f(0) || !stands_out(point - away, Vec3f(0))) return;
        // At an edge or a corner, the face that is most square to the point knows best which side it is on.
        // Of two that are equally so, as in one plane, the nearer has the truer normal.
        const float needed = distance < reach ? best_facing - slack_ : best_facing + slack_;
        if (best && distance > reach - slack_ && std::abs(height) <= needed) return;
        reach = std::min(reach, distance), best_facing = std::abs(height);
        const float side = closed_ && height < 0 ? -1 : 1;
        best = {distance > 8 * slack_ ? away * (side / distance) : face, side * distance, triangle, weights};
    });
    return best;
}

}  // namespace halation::simulate
