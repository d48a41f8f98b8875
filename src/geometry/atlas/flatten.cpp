// A projection, relaxed to be as rigid as possible (Liu, Zhang, Xu, Gotsman and Gortler 2008, "A Local/Global
// Approach to Mesh Parameterization"). A fixed number of steps keeps the time linear.
#include "geometry/atlas/flatten.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/conjugate_gradients.h"
#include "geometry/vectors.h"

namespace halation::atlas {
namespace {

using Sides = std::array<Vec2d, 3>;

// As complex numbers: turns `a` by the angle of `b`, or back by it.
Vec2d times(const Vec2d& a, const Vec2d& b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }
Vec2d times_conjugate(const Vec2d& a, const Vec2d& b) { return {dot(a, b), wedge(b, a)}; }

// The facet's true shape, with side k along the x axis.
Sides true_sides(const Patch& patch, const Facet& facet, int k = 0) {
    const Vec3d base = patch.side(facet, k);
    const double width = length(base);
    const Vec2d next =
        Vec2d(dot(base, patch.side(facet, (k + 1) % 3)), 2 * length(patch.area_vector(facet))) / width;
    return {Vec2d(width, 0), next, -next - Vec2d(width, 0)};
}

Sides flat_sides(const Facet& facet, std::span<const Vec2d> flat) {
    const auto [a, b, c] = facet.corners;
    return {flat[b] - flat[a], flat[c] - flat[b], flat[a] - flat[c]};
}

// On its longest side, so that it fills half of its box however thin it is.
std::vector<Vec2d> lay_single(const Patch& patch) {
    const Facet& facet = patch.facets[0];
    const int k = std::ranges::max({0, 1, 2}, {}, [&](int i) { return length(patch.side(facet, i)); });
    const Sides sides = true_sides(patch, facet, k);
    std::vector<Vec2d> flat(3, Vec2d(0));
    flat[facet.corners[(k + 1) % 3]] = sides[0];
    flat[facet.corners[(k + 2) % 3]] = -sides[2];
    return flat;
}

std::vector<Vec2d> project(const Patch& patch, const Vec3d& normal) {
    const Vec3d x = -square_to(normal);
    const Vec3d y = cross(normal, x);
    std::vector<Vec2d> flat(patch.points.size());
    std::ranges::transform(patch.points, flat.begin(), [&](const Vec3d& point) {
        return Vec2d(dot(point - patch.points[0], x), dot(point - patch.points[0], y));
    });
    return flat;
}

// Each edge is a spring that wants to be its facets' true side, turned as they are.
class Relaxation {
public:
    explicit Relaxation(const Patch& patch) : patch_(patch), stiffness_(patch.points.size()) {
        shapes_.reserve(patch.facets.size());
        for (const Facet& facet : patch.facets) shapes_.push_back(shape_of(facet));
        springs_.reserve(patch.facets.size() + patch.points.size());
        for (uint32_t f = 0; f < patch.facets.size(); ++f) {
            for (int k = 0; k < 3; ++k) add_spring(f, k);
        }
    }

    // Conjugate gradients, with the diagonal as the preconditioner.
    void improve(std::vector<Vec2d>& flat, int steps) const {
        std::vector<Vec2d> force = forces(flat), direction(flat.size(), Vec2d(0)), response(flat.size());
        double enough = 0;
        const auto measure = [&] {
            double energy = 0;
            for (size_t i = 0; i < flat.size(); ++i) energy += dot(force[i], force[i]) / stiffness_[i];
            if (enough == 0) enough = 1e-3 * energy;
            return energy > enough ? energy : 0;
        };
        const auto turn = [&](double kept) {
            for (size_t i = 0; i < flat.size(); ++i)
                direction[i] = force[i] * (1 / stiffness_[i]) + kept * direction[i];
        };
        const auto advance = [&](double step) {
            for (size_t i = 0; i < flat.size(); ++i)
                flat[i] += step * direction[i], force[i] -= step * response[i];
        };
        conjugate_gradients(steps, measure, turn, [&] { return respond(direction, response); }, advance);
    }

private:
    struct Shape {
        Sides sides;
        std::array<double, 3> weights;  // The cotangent of the angle opposite each side.
    };
    struct Spring {
        uint32_t from, to;
        double weight;
    };

    [[nodiscard]] Shape shape_of(const Facet& facet) const {
        const auto [a, b, c] = true_sides(patch_, facet);
        // A sliver would be so stiff that the solver did nothing else.
        const double area2 = std::max(wedge(a, b), 1e-3 * (dot(a, a) + dot(b, b) + dot(c, c)));
        return {{a, b, c}, {-dot(b, c) / area2, -dot(c, a) / area2, -dot(a, b) / area2}};
    }

    void add_spring(uint32_t f, int k) {
        const Facet& facet = patch_.facets[f];
        const uint32_t other = facet.neighbors[k];
        if (other < f) return;
        Spring spring{facet.corners[k], facet.corners[(k + 1) % 3], shapes_[f].weights[k]};
        if (other != none) {
            const Triangle& corners = patch_.facets[other].corners;
            spring.weight += shapes_[other].weights[std::ranges::find(corners, spring.to) - corners.begin()];
        }
        springs_.push_back(spring);
        stiffness_[spring.from] += spring.weight;
        stiffness_[spring.to] += spring.weight;
    }

    // The springs' response to these moves. Returns its product with them.
    double respond(std::span<const Vec2d> moves, std::span<Vec2d> response) const {
        std::ranges::fill(response, Vec2d(0));
        double product = 0;
        for (const auto& [from, to, weight] : springs_) {
            const Vec2d change = moves[to] - moves[from];
            response[to] += weight * change, response[from] -= weight * change;
            product += weight * dot(change, change);
        }
        return product;
    }

    [[nodiscard]] std::vector<Vec2d> forces(std::span<const Vec2d> flat) const {
        std::vector<Vec2d> force(flat.size(), Vec2d(0));
        for (size_t f = 0; f < shapes_.size(); ++f) {
            const Facet& facet = patch_.facets[f];
            const auto& [wanted, weights] = shapes_[f];
            const Sides sides = flat_sides(facet, flat);
            Vec2d turn(0);
            for (int k = 0; k < 3; ++k) turn += weights[k] * times_conjugate(sides[k], wanted[k]);
            turn = dot(turn, turn) > 0 ? normalize(turn) : Vec2d(1, 0);
            for (int k = 0; k < 3; ++k) {
                const Vec2d pull = weights[k] * (times(wanted[k], turn) - sides[k]);
                force[facet.corners[(k + 1) % 3]] += pull;
                force[facet.corners[k]] -= pull;
            }
        }
        return force;
    }

    const Patch& patch_;
    std::vector<Shape> shapes_;
    std::vector<Spring> springs_;
    std::vector<double> stiffness_;
};

// The longest side of the rim is tried first, so that walls and boards lie along the texels.
void turn_to_fit(const Patch& patch, std::vector<Vec2d>& flat) {
    std::vector<Vec2d> rim;
    Vec2d longest(0);
    for (const Facet& facet : patch.facets) {
        for (int k = 0; k < 3; ++k) {
            if (facet.neighbors[k] != none) continue;
            rim.push_back(flat[facet.corners[k]]);
            const Vec2d side = flat_sides(facet, flat)[k];
            if (dot(side, side) > dot(longest, longest)) longest = side;
        }
    }
    constexpr int tries = 16;
    const Vec2d step(std::cos(std::numbers::pi / 2 / tries), std::sin(std::numbers::pi / 2 / tries));
    Vec2d axis = normalize(longest), best_axis(1, 0);
    double least_area = std::numeric_limits<double>::infinity();
    for (int i = 0; i < tries && !rim.empty(); ++i, axis = times(axis, step)) {
        Vec2d low = times_conjugate(rim[0], axis), high = low;
        for (const Vec2d& point : rim) {
            low = min(low, times_conjugate(point, axis));
            high = max(high, times_conjugate(point, axis));
        }
        const double area = (high.x - low.x) * (high.y - low.y);
        if (area < 0.99 * least_area) least_area = area, best_axis = axis;
    }
    for (Vec2d& point : flat) point = times_conjugate(point, best_axis);
}

}  // namespace

std::vector<Vec2d> flatten(const Patch& patch) {
    if (patch.facets.size() == 1) return lay_single(patch);
    Vec3d area_vector(0);
    for (const Facet& facet : patch.facets) area_vector += patch.area_vector(facet);
    std::vector<Vec2d> flat = project(patch, normalize(area_vector));
    if (length(area_vector) < 0.99999 * patch.area()) {
        const Relaxation relaxation(patch);
        for (int round = 0; round < 3; ++round) relaxation.improve(flat, 30);
    }
    turn_to_fit(patch, flat);
    return flat;
}

double stretch(const Patch& patch, const Facet& facet, std::span<const Vec2d> flat) {
    // The map is the sum of one that keeps angles and one that mirrors them. Its singular values are the sum
    // and the difference of their scales.
    const Sides from = true_sides(patch, facet), to = flat_sides(facet, flat);
    const Vec2d dx = to[0] / from[0].x, dy = (to[1] - from[1].x * dx) / from[1].y;
    const double keeping = length(Vec2d(dx.x + dy.y, dx.y - dy.x)) / 2;
    const double mirroring = length(Vec2d(dx.x - dy.y, dx.y + dy.x)) / 2;
    return std::max(keeping + mirroring, 1 / std::abs(keeping - mirroring));
}

}  // namespace halation::atlas
