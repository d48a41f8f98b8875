// If every facet runs counter-clockwise, the number of them that cover a point is the rim's winding number
// there. So only the rim needs checking: it must not meet itself, and must have nothing just outside it.
#include "geometry/atlas/overlaps.h"

#include <algorithm>
#include <cmath>

#include "geometry/atlas/flatten.h"
#include "geometry/buckets.h"

namespace halation::atlas {
namespace {

struct RimSide {
    Vec2d from, to;
    uint32_t from_point, to_point, facet;

    bool operator==(const RimSide& other) const {
        return facet == other.facet && from_point == other.from_point;
    }
    [[nodiscard]] Vec2d low() const { return min(from, to); }
    [[nodiscard]] Vec2d high() const { return max(from, to); }
    // Positive for a point on the left, where the facet is.
    [[nodiscard]] double turn(const Vec2d& point) const { return wedge(to - from, point - from); }
};

bool is_thin_or_flipped(const Facet& facet, std::span<const Vec2d> flat, double margin) {
    const Vec2d a = flat[facet.corners[0]], b = flat[facet.corners[1]], c = flat[facet.corners[2]];
    const double longest2 = std::max({dot(b - a, b - a), dot(c - b, c - b), dot(a - c, a - c)});
    const bool is_sound = wedge(b - a, c - a) > margin * std::sqrt(longest2);  // False for NaN too.
    return !is_sound;
}

// Of two sides that touch, this is true for at least one. At a T-junction it is the long one.
bool is_touched(const RimSide& side, const RimSide& other, double margin) {
    if (any(lessThan(side.high() + margin, other.low())) || any(lessThan(other.high() + margin, side.low())))
        return false;
    const auto is_own = [&](uint32_t point) { return point == side.from_point || point == side.to_point; };
    if (is_own(other.from_point)) {
        if (is_own(other.to_point)) return side.facet > other.facet;
    } else {
        // Each point of the rim starts some side, so the other end has its turn too.
        const Vec2d along = side.to - side.from, reach = other.from - side.from;
        const Vec2d gap = reach - std::clamp(dot(reach, along) / dot(along, along), 0.0, 1.0) * along;
        if (dot(gap, gap) < margin * margin) return true;
    }
    if (is_own(other.from_point) || is_own(other.to_point)) return false;
    return side.facet > other.facet && (side.turn(other.from) > 0) != (side.turn(other.to) > 0) &&
           (other.turn(side.from) > 0) != (other.turn(side.to) > 0);
}

// Counts the sides that a ray from the middle of `side` crosses on its way along the x axis.
bool has_cover_outside(const RimSide& side, std::span<const RimSide> others) {
    const Vec2d middle = (side.from + side.to) / 2.0;
    if (middle.y == side.from.y || middle.y == side.to.y) return false;  // A steeper side will tell.
    int winding = side.to.y > side.from.y ? 0 : -1;
    for (const RimSide& other : others) {
        const bool ends_above = other.to.y > middle.y;
        if (other == side || ends_above == (other.from.y > middle.y)) continue;
        if ((other.turn(middle) > 0) == ends_above) winding += ends_above ? 1 : -1;
    }
    return winding != 0;
}

std::vector<RimSide> rim_of(std::span<const Facet> facets, std::span<const Vec2d> flat) {
    std::vector<RimSide> rim;
    for (uint32_t f = 0; f < facets.size(); ++f) {
        for (int k = 0; k < 3; ++k) {
            const uint32_t from = facets[f].corners[k], to = facets[f].corners[(k + 1) % 3];
            if (facets[f].neighbors[k] == none) rim.push_back({flat[from], flat[to], from, to, f});
        }
    }
    return rim;
}

}  // namespace

std::optional<std::vector<uint32_t>> find_overlaps(std::span<const Facet> facets, std::span<const Vec2d> flat,
                                                   double margin) {
    std::vector<uint32_t> faulty;
    for (uint32_t f = 0; f < facets.size(); ++f) {
        if (is_thin_or_flipped(facets[f], flat, margin)) faulty.push_back(f);
    }
    if (!faulty.empty()) return faulty;

    // Rows as high as the average side hold each side about twice.
    const std::vector<RimSide> rim = rim_of(facets, flat);
    const auto [bottom, top] = std::ranges::minmax(flat, {}, [](const Vec2d& point) { return point.y; });
    double climb = 0;
    for (const RimSide& side : rim) climb += std::abs(side.to.y - side.from.y) + 2 * margin;
    const double row_height = std::max(climb, top.y - bottom.y) / double(rim.size());
    const auto row_of = [&, start = bottom.y - margin](double y) {
        return uint32_t((y - start) / row_height);
    };
    const Buckets<RimSide> rows(row_of(top.y + margin) + 1, [&](const auto& put) {
        for (const RimSide& side : rim) {
            for (uint32_t row = row_of(side.low().y - margin); row <= row_of(side.high().y + margin); ++row)
                put(row, side);
        }
    });
    size_t pairs = 0;
    for (size_t row = 0; row < rows.size(); ++row) pairs += rows[row].size() * rows[row].size();
    if (pairs > 500 * facets.size()) return std::nullopt;

    for (size_t row = 0; row < rows.size(); ++row) {
        for (const RimSide& side : rows[row]) {
            const auto touches = [&](const RimSide& other) {
                return other != side && is_touched(side, other, margin);
            };
            if (std::ranges::any_of(rows[row], touches)) faulty.push_back(side.facet);
        }
    }
    if (!faulty.empty()) return faulty;
    for (const RimSide& side : rim) {
        if (has_cover_outside(side, rows[row_of((side.from.y + side.to.y) / 2)]))
            faulty.push_back(side.facet);
    }
    return faulty;
}

}  // namespace halation::atlas
