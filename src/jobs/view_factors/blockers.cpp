#include "jobs/view_factors/blockers.h"

#include <algorithm>

namespace halation::factors {
namespace {

Box3d box_of(const Quad& quad) {
    Box3d box;
    for (const Vec3d& corner : quad.corners) box.add(corner);
    return box;
}

bool divides(const Piece& piece, std::span<const Piece> all) {
    bool above = false, below = false;
    return std::ranges::any_of(all, [&](const Piece& other) {
        for (const Vec3d& corner : other.quad.corners) {
            const double height = piece.quad.height_of(corner), slack = piece.slack + other.slack;
            above = above || height > slack, below = below || height < -slack;
        }
        return above && below;
    });
}

Blocker blocker_of(const Piece& piece) {
    Blocker blocker{piece.quad, piece.slack, {}, box_of(piece.quad)};
    for (size_t i = 0; i < 4; ++i) {
        const Vec3d edge = piece.quad.corners[(i + 1) % 4] - piece.quad.corners[i];
        blocker.inwards[i] = edge == Vec3d(0) ? edge : normalize(cross(piece.quad.normal, edge));
    }
    return blocker;
}

// A box that turns into another as t goes from 0 to 1. It sweeps out their convex hull.
class SweptBox {
public:
    SweptBox(const Box3d& from, const Box3d& to) : from_(from) {
        const auto pace = [](double change) { return change == 0 ? 1e200 : 1 / change; };
        for (int k = 0; k < 3; ++k)
            min_pace_[k] = pace(to.min[k] - from.min[k]), max_pace_[k] = pace(from.max[k] - to.max[k]);
    }

    [[nodiscard]] bool meets(const Box3d& box) const {
        double first = 0, last = 1;
        const auto keep_within = [&](double room, double pace) {
            first = std::max(first, pace < 0 ? room * pace : 0);
            last = std::min(last, pace < 0 ? 1 : room * pace);
        };
        for (int k = 0; k < 3; ++k) {
            keep_within(box.max[k] - from_.min[k], min_pace_[k]);
            keep_within(from_.max[k] - box.min[k], max_pace_[k]);
        }
        return first <= last;
    }

private:
    Box3d from_;
    Vec3d min_pace_, max_pace_;
};

bool shows_before(const Quad& viewer, const Quad& seen, double slack) {
    return std::ranges::any_of(seen.corners, [&](const Vec3d& p) { return viewer.height_of(p) > slack; });
}

// The shaft's section in the blocker's plane is the convex hull of where lines between its corners cross
// that. So those few lines tell whether the section is inside all of the blocker's edges, or outside one.
Shaft::State effect_of(const Blocker& blocker, const Quad& a, const Quad& b, double slack) {
    const auto corner = [&](size_t i) -> const Vec3d& { return i < 4 ? a.corners[i] : b.corners[i - 4]; };
    std::array<double, 8> heights;
    unsigned above = 0, below = 0;
    for (size_t i = 0; i < 8; ++i) {
        const double height = blocker.quad.height_of(corner(i));
        above |= unsigned(height > slack) << i, below |= unsigned(height < -slack) << i;
        heights[i] = std::abs(height) > slack ? height : 0;
    }
    const auto parts = [](unsigned one, unsigned other) { return (one & 0x0f) != 0 && (other & 0xf0) != 0; };
    const bool a_is_above = parts(above, below), b_is_above = parts(below, above);
    if (!(a_is_above || b_is_above) || !shows_before(a, blocker.quad, slack) ||
        !shows_before(b, blocker.quad, slack))
        return Shaft::State::clear;

    bool covers = a_is_above ? (above & 0xf0) + (below & 0x0f) == 0 : (above & 0x0f) + (below & 0xf0) == 0;
    for (size_t edge = 0; edge < 4; ++edge) {
        if (blocker.inwards[edge] == Vec3d(0)) continue;
        std::array<double, 8> depths;
        for (size_t i = 0; i < 8; ++i)
            depths[i] = dot(corner(i) - blocker.quad.corners[edge], blocker.inwards[edge]);
        bool some_inside = false;
        for (size_t i = 0; i < 8; ++i) {
            if (heights[i] < 0) continue;
            for (size_t j = 0; j < 8; ++j) {
                // Both of these are times the difference in height.
                const double depth = heights[i] * depths[j] - heights[j] * depths[i];
                const double margin = slack * (heights[i] - heights[j]);
                some_inside |= heights[j] <= 0 && depth > margin;
                covers &= heights[j] > 0 || depth >= -margin;
            }
        }
        if (!some_inside) return Shaft::State::clear;
    }
    return covers ? Shaft::State::hidden : Shaft::State::screened;
}

}  // namespace

std::vector<Piece> dividing(std::span<const Piece> pieces) {
    std::vector<Piece> kept;
    std::ranges::copy_if(pieces, std::back_inserter(kept),
                         [&](const Piece& p) { return divides(p, pieces); });
    return kept;
}

BlockerTree::BlockerTree(std::span<const Piece> pieces) {
    std::ranges::transform(pieces, std::back_inserter(blockers_), blocker_of);
    if (!blockers_.empty()) add_branch(0, blockers_.size());
}

// Halves the blockers along the axis on which their centres spread most.
void BlockerTree::add_branch(size_t begin, size_t end) {
    const std::span some = std::span(blockers_).subspan(begin, end - begin);
    Box3d box, centers;
    for (const Blocker& blocker : some) box.add(blocker.box), centers.add(blocker.quad.center);
    const size_t index = branches_.size(), middle = begin + some.size() / 2;
    branches_.push_back({box, 0, uint32_t(begin)});
    if (some.size() > 1) {
        const Vec3d size = centers.size();
        const int axis = size.x > std::max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
        std::ranges::nth_element(some, some.begin() + std::ssize(some) / 2, {},
                                 [&](const Blocker& blocker) { return blocker.quad.center[axis]; });
        add_branch(begin, middle);
        add_branch(middle, end);
    }
    branches_[index].after = uint32_t(branches_.size());
}

Shaft BlockerTree::shaft_between(const Quad& a, const Quad& b, double slack) const {
    const SweptBox swept(box_of(a), box_of(b));
    Shaft shaft;
    for (size_t i = 0; i < branches_.size();) {
        const Branch& branch = branches_[i];
        if (!swept.meets(branch.box)) {
            i = branch.after;
            continue;
        }
        if (++i != branch.after) continue;
        const Blocker& blocker = blockers_[branch.first_blocker];
        const Shaft::State effect = effect_of(blocker, a, b, slack + blocker.slack);
        if (effect == Shaft::State::clear) continue;
        const bool is_full = effect == Shaft::State::screened && shaft.count == shaft.blockers.size();
        shaft.state = is_full ? Shaft::State::crowded : effect;
        if (shaft.state != Shaft::State::screened) break;
        shaft.blockers[shaft.count++] = &blocker;
    }
    return shaft;
}

}  // namespace halation::factors
