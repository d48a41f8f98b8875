// All is seen along the normal: a point is (x, y) across it, and z its height.
#include "simulate/rigid/patch.h"

#include <algorithm>
#include <ranges>
#include <tuple>

#include "simulate/rigid/actor.h"

namespace halation::simulate::rigid {
namespace {

constexpr double flatness = 2e-3;  // A share of the size.

double wedge(const Vec3d& u, const Vec3d& v) { return u.x * v.y - u.y * v.x; }

// The part of a piece that faces the other.
struct Facet {
    std::vector<Vec3d> points;
    std::vector<Vec3d> outline;  // Counter-clockwise.
    bool is_flat = true;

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

class Overlay {
public:
    Overlay(const Placed& a, const Placed& b, const Facing& nearest, double reach, double size,
            std::vector<Facing>& found)
        : a_(a), b_(b), nearest_(nearest), reach_(reach), size_(size), found_(found) {
        const Vec3d across = perpendicular_to(nearest.normal);
        axes_ = Mat3d(across, cross(nearest.normal, across), nearest.normal);
    }

    // Of the parts within `depth` of the nearest points. Returns whether a shallower look could find more.
    bool add(double depth) {
        Facet upper = facet_of(a_, nearest_.on_a, -1, depth), lower = facet_of(b_, nearest_.on_b, 1, depth);
        lower.trace(size_);
        bool overhangs = false;
        for (const Vec3d& point : upper.points) {
            const std::optional<double> height = lower.height_at(point, size_);
            if (height) add_place(point, *height);
            overhangs = overhangs || !height;
        }
        if (lower.is_flat && !overhangs) return false;
        upper.trace(size_);
        for (const Vec3d& point : lower.points) {
            if (const auto height = upper.height_at(point, size_))
                add_place({point.x, point.y, *height}, point.z);
        }
        add_crossings(upper, lower);
        return !upper.is_flat || !lower.is_flat;
    }

private:
    [[nodiscard]] Facet facet_of(const Placed& piece, const Vec3d& peak, double up, double depth) const {
        const Vec3d top = (peak - nearest_.on_a) * axes_, origin = (piece.origin - nearest_.on_a) * axes_;
        const Mat3d to_view = transpose(axes_) * piece.axes;
        Facet facet{.points = piece.convex->corners(up * nearest_.normal * piece.axes)};
        size_t count = 0;
        for (const Vec3d& corner : facet.points) {
            const Vec3d point = origin + to_view * corner;
            // The far corners of a wide face count even if the normal is a little off.
            const double below = up * (top.z - point.z) - 0.01 * distance(Vec2d(point), Vec2d(top));
            if (below >= depth) continue;
            facet.points[count++] = point, facet.is_flat = facet.is_flat && below < flatness * size_;
        }
        facet.points.resize(count);
        return facet;
    }

    void add_crossings(const Facet& upper, const Facet& lower) {
        for (size_t i = 0; i < upper.edges(); ++i) {
            for (size_t j = 0; j < lower.edges(); ++j) {
                const Vec3d above = upper.edge(i), below = lower.edge(j),
                            between = lower.outline[j] - upper.outline[i];
                const double sine = wedge(above, below);
                if (std::abs(sine) <= 1e-9 * size_ * size_) continue;
                const double u = wedge(between, below) / sine, v = wedge(between, above) / sine;
                if (u > 0 && u < 1 && v > 0 && v < 1)
                    add_place(upper.outline[i] + u * above, lower.outline[j].z + v * below.z);
            }
        }
    }

    void add_place(const Vec3d& upper, double lower) {
        const double gap = upper.z - lower - a_.radius - b_.radius;
        const Vec3d on_a = nearest_.on_a + axes_ * upper;
        if (gap < reach_)
            found_.push_back({nearest_.normal, on_a, on_a + (lower - upper.z) * nearest_.normal, gap});
    }

    const Placed &a_, &b_;
    const Facing& nearest_;
    double reach_, size_;
    std::vector<Facing>& found_;
    Mat3d axes_{1};
};

}  // namespace

// A rounded facet's heights come from its outline, and so are too low in its middle.
void add_patch(const Placed& a, const Placed& b, const Facing& nearest, double reach, double size,
               std::vector<Facing>& found) {
    Overlay overlay(a, b, nearest, reach, size, found);
    if (overlay.add(reach - nearest.gap) && nearest.gap < 0.02 * size) overlay.add(flatness * size);
}

// The nearest, and those that would be nearest if one piece tipped by a few slopes in six directions.
std::vector<uint32_t> thin_out(std::span<const Facing> all, std::span<const uint32_t> indices, double size) {
    std::vector<uint32_t> kept{std::ranges::min(indices, {}, [&](uint32_t i) { return all[i].gap; })};
    if (indices.size() == 1) return kept;
    const Vec3d normal = all[kept[0]].normal, x = perpendicular_to(normal),
                y = std::sqrt(0.75) * cross(normal, x);
    for (const double slope : {0.004, 0.04, 0.25}) {
        for (const Vec3d& way : {x, -x, y + x / 2.0, y - x / 2.0, x / 2.0 - y, -y - x / 2.0}) {
            const auto tipped = [&](uint32_t i) {
                return std::pair(all[i].gap - slope * dot(all[i].on_a, way), i);
            };
            const uint32_t first = std::ranges::min(indices | std::views::transform(tipped)).second;
            const auto is_beside = [&](uint32_t i) {
                return distance(all[i].on_a, all[first].on_a) < 0.02 * size;
            };
            if (std::ranges::none_of(kept, is_beside)) kept.push_back(first);
        }
    }
    return kept;
}

}  // namespace halation::simulate::rigid
