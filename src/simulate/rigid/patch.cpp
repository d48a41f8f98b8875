// All is seen along the normal: a point is (x, y) across it, and z its height.
#include "simulate/rigid/patch.h"

#include <algorithm>
#include <tuple>

#include "simulate/rigid/actor.h"

namespace halation::simulate::rigid {
namespace {

double wedge(const Vec3d& u, const Vec3d& v) { return u.x * v.y - u.y * v.x; }

// The part of a piece that faces the other.
struct Facet {
    std::vector<Vec3d> points;
    std::vector<Vec3d> outline;  // Counter-clockwise.

    // Andrew's monotone chain.
    void trace(double size) {
        std::ranges::sort(points, {},
                          [](const Vec3d& point) { return std::tuple(point.x, point.y, point.z); });
        for (const bool back : {false, true}) {
            const size_t start = outline.size();
            for (size_t i = 0; i < points.size(); ++i) {
                const Vec3d& next = points[back ? points.size() - 1 - i : i];
                while (outline.size() >= start + 2 &&
                       wedge(outline.back() - outline.end()[-2], next - outline.back()) <= 1e-9 * size * size)
                    outline.pop_back();
                outline.push_back(next);
            }
            if (!points.empty()) outline.pop_back();
        }
    }

    [[nodiscard]] std::optional<double> height_at(const Vec3d& point, double size) const {
        if (outline.size() == 2) {
            const Vec3d edge = outline[1] - outline[0];
            const double share = dot(Vec2d(point - outline[0]), Vec2d(edge)) / dot(Vec2d(edge), Vec2d(edge));
            const Vec3d foot = outline[0] + share * edge;
            if (share >= 0 && share <= 1 && distance(Vec2d(foot), Vec2d(point)) < 0.01 * size) return foot.z;
        }
        for (size_t i = 2; i < outline.size(); ++i) {
            const Vec3d first = outline[i - 1] - outline[0], second = outline[i] - outline[0];
            const double u = wedge(point - outline[0], second) / wedge(first, second);
            const double v = wedge(first, point - outline[0]) / wedge(first, second);
            if (u > -1e-6 && v > -1e-6 && u + v < 1 + 1e-6) return outline[0].z + u * first.z + v * second.z;
        }
        return std::nullopt;
    }

    [[nodiscard]] size_t edges() const { return outline.size() == 2 ? 1 : outline.size(); }
    [[nodiscard]] Vec3d edge(size_t i) const { return outline[(i + 1) % outline.size()] - outline[i]; }
};

}  // namespace

void add_patch(const Placed& a, const Placed& b, const Facing& nearest, double depth, double size,
               std::vector<Facing>& found) {
    const Vec3d normal = nearest.normal, across = perpendicular_to(normal);
    const Mat3d axes(across, cross(normal, across), normal);
    const auto facet_of = [&](const Placed& piece, const Vec3d& peak, double up) {
        Facet facet;
        const Vec3d top = (peak - nearest.on_a) * axes, origin = (piece.origin - nearest.on_a) * axes;
        const Mat3d to_view = transpose(axes) * piece.axes;
        for (const Vec3d& corner : piece.convex->corners(up * normal * piece.axes)) {
            const Vec3d point = origin + to_view * corner;
            // The far corners of a wide face count even if the normal is a little off.
            if (up * (top.z - point.z) < depth + 0.01 * distance(Vec2d(point), Vec2d(top)))
                facet.points.push_back(point);
        }
        facet.trace(size);
        return facet;
    };
    const auto add = [&](const Vec3d& upper, double lower) {
        found.push_back({normal, nearest.on_a + axes * upper,
                         nearest.on_a + axes * Vec3d(upper.x, upper.y, lower),
                         upper.z - lower - a.radius - b.radius});
    };
    const Facet upper = facet_of(a, nearest.on_a, -1), lower = facet_of(b, nearest.on_b, 1);
    for (const Vec3d& point : upper.points) {
        if (const auto height = lower.height_at(point, size)) add(point, *height);
    }
    for (const Vec3d& point : lower.points) {
        if (const auto height = upper.height_at(point, size)) add({point.x, point.y, *height}, point.z);
    }
    for (size_t i = 0; i < upper.edges(); ++i) {
        for (size_t j = 0; j < lower.edges(); ++j) {
            const Vec3d above = upper.edge(i), below = lower.edge(j),
                        between = lower.outline[j] - upper.outline[i];
            const double sine = wedge(above, below);
            if (std::abs(sine) <= 1e-9 * size * size) continue;
            const double u = wedge(between, below) / sine, v = wedge(between, above) / sine;
            if (u > 0 && u < 1 && v > 0 && v < 1)
                add(upper.outline[i] + u * above, lower.outline[j].z + v * below.z);
        }
    }
}

// Up to four from those that touch, four from those that nearly do, and four from the rest: the nearest, the
// farthest from it, and the farthest to each side of those two.
std::vector<uint32_t> thin_out(std::span<const Facing> all, std::vector<uint32_t> indices, double size) {
    std::ranges::sort(indices, {}, [&](uint32_t i) { return std::pair(all[i].gap, i); });
    const Facing& nearest = all[indices[0]];
    std::vector<uint32_t> kept;
    std::span<const uint32_t> rest(indices);
    for (const double depth : {1e-3 * size, 0.015 * size, double(INFINITY)}) {
        const auto tier = rest.first(
            std::ranges::count_if(rest, [&](uint32_t i) { return all[i].gap - nearest.gap < depth; }));
        rest = rest.subspan(tier.size());
        if (tier.empty()) continue;
        const auto from_first = [&](uint32_t i) { return all[i].on_a - all[tier[0]].on_a; };
        const uint32_t far = std::ranges::max(tier, {}, [&](uint32_t i) { return length(from_first(i)); });
        const Vec3d sideways = cross(nearest.normal, from_first(far));
        const auto [left, right] =
            std::ranges::minmax(tier, {}, [&](uint32_t i) { return dot(from_first(i), sideways); });
        for (const uint32_t i : {tier[0], far, left, right}) {
            const auto is_beside = [&](uint32_t j) {
                return distance(all[i].on_a, all[j].on_a) < 0.02 * size;
            };
            if (std::ranges::none_of(kept, is_beside)) kept.push_back(i);
        }
    }
    return kept;
}

}  // namespace halation::simulate::rigid
