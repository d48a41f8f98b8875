#include "simulate/particles/network.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/conjugate_gradients.h"
#include "core/denormals.h"
#include "core/parallel.h"
#include "geometry/buckets.h"

namespace halation::simulate {
namespace {

constexpr size_t spring_grain = 1024;

std::vector<Line> edges_of(const Surface& surface) {
    std::vector<Line> edges;
    const auto add = [&](uint32_t a, uint32_t b) { edges.push_back({std::min(a, b), std::max(a, b)}); };
    for (const auto& [a, b] : surface.lines) add(a, b);
    for (const auto& [a, b, c] : surface.triangles) add(a, b), add(b, c), add(c, a);
    std::ranges::sort(edges);
    edges.erase(std::ranges::unique(edges).begin(), edges.end());
    return edges;
}

// Edges alone would let a solid crumple like a paper bag. So each point is also tied to the corners of a cube
// about their middle. All have the same eight, so that neighbours are pulled alike and the surface stays
// smooth.
void add_braces(std::vector<Vec3f>& points, std::vector<Line>& springs) {
    const auto count = uint32_t(points.size());
    Vec3d middle(0);
    for (const Vec3f& point : points) middle += Vec3d(point) / double(count);
    double variance = 0;
    for (const Vec3f& point : points) variance += std::pow(distance(Vec3d(point), middle), 2) / count;
    for (uint32_t corner = 0; corner < 8; ++corner) {
        const Vec3d offset = Vec3d(corner & 1, corner >> 1 & 1, corner >> 2) - 0.5;
        points.emplace_back(middle + 0.8 * std::sqrt(variance) * offset);
        for (uint32_t i = 0; i < count; ++i) springs.push_back({i, count + corner});
        // The cube's own springs are many side by side, since it bears all those.
        for (uint32_t other = 0; other < corner; ++other)
            springs.insert(springs.end(), count / 24 + 1, {count + other, count + corner});
    }
}

Links<SpringRow> rows_of(const Buckets<uint32_t>& others, std::span<const Vec3f> points) {
    Links<SpringRow> links;
    for (size_t first = 0; first < points.size(); first += bundle) {
        SpringRow unlinked{};
        std::iota(unlinked.other, unlinked.other + bundle, int32_t(first));
        for (size_t point = first; point < std::min(first + bundle, points.size()); ++point) {
            size_t row = links.starts.back();
            for (const uint32_t other : others[point]) {
                if (row == links.rows.size()) links.rows.push_back(unlinked);
                links.rows[row].other[point - first] = int32_t(other);
                links.rows[row++].rest_length[point - first] = distance(points[point], points[other]);
            }
        }
        links.starts.push_back(links.rows.size());
    }
    return links;
}

double whole_mass(const Matter& body, const Surface& surface) {
    if (surface.has_bulk()) return body.mass(std::abs(surface.volume()), 500);
    if (surface.area() > 0) return body.mass(surface.area(), 0.2);
    double length = 0;
    for (const auto& [a, b] : surface.lines) length += distance(surface.points[a], surface.points[b]);
    return body.mass(length, 0.1);
}

}  // namespace

Network::Network(const World& world, const Matter& body, const Surface& surface, std::span<const Held> held) {
    const auto& settings = std::get<body::Springs>(body.body->kind);
    std::vector<Vec3f>& points = rest_ = surface.points;
    std::vector<Line> springs = edges_of(surface);
    const bool is_braced = settings.braced.value_or(surface.has_bulk());
    if (is_braced) add_braces(points, springs);
    const double mass = whole_mass(body, surface);
    if (!(mass > 0) || springs.empty()) body.refuse("it has no edges to be springs");
    const Buckets<uint32_t> others(points.size(), [&](const auto& put) {
        for (const auto& [a, b] : springs) put(a, b), put(b, a);
    });
    method_ = settings.integrator, net_.links = rows_of(others, points);

    // Masses go by the number of springs, so that no crowded vertex forces short steps on all.
    const auto ends_at = [&](size_t point) { return double(std::max<size_t>(others[point].size(), 1)); };
    double ends = 0;
    for (size_t i = 0; i < points.size(); ++i) ends += ends_at(i);
    mass_per_end_ = mass / ends;
    for (size_t i = 0; i < points.size(); ++i)
        net_.inverse_masses.push_back(1 / masses_.emplace_back(float(mass_per_end_ * ends_at(i))));
    net_.inverse_masses.resize(whole_bundles(points.size()));
    for (const Held& pin : held) net_.inverse_masses[pin.point] = 0;

    // By default, an even strain of this would hold all the energy of its fall.
    constexpr double strain = 0.1;
    double squared_lengths = 0;
    for (const auto& [a, b] : springs) squared_lengths += std::pow(distance(points[a], points[b]), 2);
    const double squared_speed = std::max(std::pow(expected_speed(world, body), 2),
                                          2 * length(world.gravity) * length(body.bounds().size()));
    net_.stiffness =
        float(settings.stiffness.value_or(mass * squared_speed / (strain * strain * squared_lengths)));
    // Of the fastest mode. A braced body's others are not much slower, and this keeps it from bouncing.
    const double damping_ratio = is_braced ? 1.5 : 0.3;
    net_.damping =
        float(settings.damping.value_or(2 * damping_ratio * net_.stiffness / fastest_mode().frequency));
    net_.air = {world.gravity, world.wind, float(body.body->drag)};
}

// By Gershgorin's theorem. At worst, each point moves against all its neighbours.
Mode Network::fastest_mode() const {
    return {std::sqrt(2 * net_.stiffness / mass_per_end_), 2 * net_.damping / mass_per_end_ + net_.air.drag};
}

Vectors Network::accelerations(const Vectors& positions, const Vectors& velocities) const {
    Vectors found{std::vector<Vec4f>(positions.all.size())};
    parallel_ranges(found.all.size(), spring_grain, [&](size_t begin, size_t end) {
        [[maybe_unused]] const FlushDenormals flush;
        fastest_particle_kernels().accelerate(net_, positions.all.data(), velocities.all.data(), begin, end,
                                              found.all.data());
    });
    return found;
}

Vectors Network::resistance(const Vectors& positions, float a, float b, const Vectors& u) const {
    Vectors found{std::vector<Vec4f>(positions.all.size())};
    parallel_ranges(found.all.size(), spring_grain, [&](size_t begin, size_t end) {
        [[maybe_unused]] const FlushDenormals flush;
        fastest_particle_kernels().resist(net_, positions.all.data(), a, b, u.all.data(), begin, end,
                                          found.all.data());
    });
    return found;
}

// Implicit Euler's linear system, with the positions eliminated (Baraff and Witkin 1998, "Large Steps in
// Cloth Simulation"): (1 + h drag + M^-1 (h² K + h C)) dv = r_v - h M^-1 K r_x. That matrix is symmetric if
// products are weighted by mass, so conjugate gradients solve it.
Points Network::solve(const Vectors& positions, const Points& residual, float h) const {
    Vectors left = add_scaled(residual.velocity, -1, resistance(positions, h, 0, residual.position));
    Vectors change{std::vector(left.all.size(), Vec4f(0))}, direction = change, image;
    const double enough = 1e-8 * weighted_dot(left, left, masses_);
    const auto measure = [&] {
        const double squared = weighted_dot(left, left, masses_);
        return squared > enough ? squared : 0;
    };
    const auto turn = [&](float kept) { direction = add_scaled(left, kept, direction); };
    const auto multiply = [&] {
        image = add_scaled(resistance(positions, h * h, h, direction), 1 + h * net_.air.drag, direction);
        return weighted_dot(direction, image, masses_);
    };
    const auto advance = [&](float along) {
        change = add_scaled(change, along, direction), left = add_scaled(left, -along, image);
    };
    conjugate_gradients(500, measure, turn, multiply, advance);
    return {add_scaled(residual.position, h, change), change};
}

Points Network::step(const Points& points, float h) const {
    const auto accelerate = [&](float, const Vectors& x, const Vectors& v) { return accelerations(x, v); };
    const auto solve_at = [&](const Points& at, const Points& residual) {
        return solve(at.position, residual, h);
    };
    constexpr int newton_rounds = 2;
    return ode::step(method_, accelerate, 0.f, points, h, solve_at, newton_rounds);
}

}  // namespace halation::simulate
