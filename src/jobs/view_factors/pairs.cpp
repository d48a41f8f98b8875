#include "jobs/view_factors/pairs.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "jobs/view_factors/sight.h"

namespace halation::factors {
namespace {

// Smaller shares come of rounding, between faces that lie in one plane.
constexpr double negligible_share = 1e-11;

struct Sides {
    bool front = false, back = false;
};

// Which sides of one quad's plane another reaches into.
Sides sides_of(const Quad& plane, const Quad& other, double slack) {
    Sides sides;
    for (const Vec3d& corner : other.corners) {
        const double height = plane.height_of(corner);
        sides.front |= height > slack, sides.back |= height < -slack;
    }
    return sides;
}

// Across its length.
std::array<Quad, 2> halves_of(const Quad& quad) {
    auto [a, b, c, d] = quad.corners;
    if (distance(a, b) + distance(d, c) < distance(a, d) + distance(b, c))
        std::tie(a, b, c, d) = std::tuple(b, c, d, a);
    const Vec3d ab = (a + b) / 2.0, cd = (c + d) / 2.0;
    return {Quad({a, ab, cd, d}, quad.normal), Quad({ab, b, c, cd}, quad.normal)};
}

std::vector<Quad> walls_around(std::span<const Piece> pieces) {
    Box3d box;
    for (const Piece& piece : pieces) {
        for (const Vec3d& corner : piece.quad.corners) box.add(corner);
    }
    const Vec3d half = box.size() / 2.0 + length(box.size()) / 4;
    const Mat3d axes(1);
    std::vector<Quad> walls;
    for (int k = 0; k < 6; ++k) {
        const Vec3d normal = axes[k % 3], u = axes[(k + 1) % 3] * half, v = axes[(k + 2) % 3] * half;
        const Vec3d at = box.center() + normal * (k < 3 ? -half : half);
        const Quad wall({at - u - v, at + u - v, at + u + v, at - u + v}, normal);
        walls.push_back(k < 3 ? wall : wall.turned());
    }
    return walls;
}

// The space of a Sight.
struct SightSpace {
    Vec3d origin;
    double unit;

    [[nodiscard]] std::array<Vec3f, 4> corners(const Quad& quad) const {
        std::array<Vec3f, 4> all;
        for (size_t i = 0; i < 4; ++i) all[i] = (quad.corners[i] - origin) * (1 / unit);
        return all;
    }
    [[nodiscard]] Vec4f plane(const Vec3d& point, const Vec3d& normal) const {
        return {normal, dot(origin - point, normal) / unit};
    }
    [[nodiscard]] Screen screen(const Blocker& blocker) const {
        Screen found{plane(blocker.quad.center, blocker.quad.normal), {}};
        for (size_t i = 0; i < 4; ++i) found.edges[i] = plane(blocker.quad.corners[i], blocker.inwards[i]);
        return found;
    }
    // Where this space's origin goes, to lift a quad's points clear of it.
    [[nodiscard]] Vec3d origin_over(const Quad& quad) const {
        return origin + quad.normal * Shooter::clearance(quad.center, quad.radius + unit);
    }
};

double trace_clear_share(SightLines& lines, size_t count, const SightSpace& space, const Quad& a,
                         const Quad& b, const Tracer& tracer) {
    std::array<float, sobol_count> weights;
    std::array<uint8_t, sobol_count> blocked;
    auto &origins = lines.starts_and_weights, &directions = lines.ends;
    const Vec3d over_a = space.origin_over(a), over_b = space.origin_over(b);
    for (size_t i = 0; i < count; ++i) {
        weights[i] = origins[i].w;
        const Vec3d start = over_a + Vec3d(origins[i]) * space.unit;
        const Vec3d way = over_b + Vec3d(lines.ends[i]) * space.unit - start;
        const double reach = length(way);
        origins[i] = {start, 0}, directions[i] = {way * (1 / reach), reach};
    }
    tracer.blocked_by_opaque({origins.data(), directions.data(), count}, blocked.data());
    double total = 0, clear = 0;
    for (size_t i = 0; i < count; ++i) total += weights[i], clear += blocked[i] != 0 ? 0 : weights[i];
    return total > 0 ? clear / total : 0;
}

}  // namespace

// Across an edge in four dimensions, the error of n even points falls as n^(-5/8).
Pairs::Pairs(const Surfaces& surfaces, std::span<const Piece> pieces, std::span<const Piece> blockers,
             const Tracer& tracer, double tolerance, uint32_t seed, std::span<double> matrix)
    : surfaces_(surfaces),
      pieces_(without_overlaps(pieces, surfaces.areas)),
      blockers_(dividing(blockers)),
      sky_blockers_(blockers),
      sky_(walls_around(blockers)),
      tracer_(tracer),
      tolerance_(tolerance),
      rays_per_row_(std::pow(1.6 / tolerance, 1.6)),
      seed_(seed),
      matrix_(matrix),
      notes_(surfaces.areas.size()) {}

void Pairs::exchange_with_later(size_t element) {
    const auto own = std::ranges::equal_range(pieces_, element, {}, &Piece::element);
    for (auto a = own.begin(); a != own.end(); ++a) {
        for (auto b = a + 1; b != pieces_.end(); ++b) exchange(*a, *b);
    }
}

double Pairs::finish_row(size_t element) {
    const size_t count = surfaces_.areas.size();
    const std::span row = matrix_.subspan(element * (count + 1), count + 1);
    const double rest = 1 - std::accumulate(row.begin(), row.end(), 0.0);
    // Among closed forms the sky is what they leave. Otherwise it is found on its own, so that the row's sum
    // shows the errors rather than hides them.
    if (!notes_[element].sampled) {
        row.back() = rest > 1e-5 ? rest : 0;
    } else if (std::abs(rest) > tolerance_ / 2) {
        row.back() = find_sky(element);
    }
    return double(notes_[element].back_share) * 0x1p-52;
}

double Pairs::find_sky(size_t element) const {
    double sum = 0;
    for (const Piece& piece : std::ranges::equal_range(pieces_, element, {}, &Piece::element)) {
        Link link{sky_blockers_, piece.slack, surfaces_.areas[element],
                  mixed(~seed_, uint32_t(&piece - pieces_.data()))};
        for (const Quad& wall : sky_) sum += between_fronts(piece.quad, wall, link);
    }
    return sum / surfaces_.areas[element];
}

void Pairs::exchange(const Piece& a, const Piece& b) {
    const double slack = a.slack + b.slack;
    const Sides b_lies = sides_of(a.quad, b.quad, slack), a_lies = sides_of(b.quad, a.quad, slack);
    if (!a_lies.front && !b_lies.front) return;
    const double area_a = surfaces_.areas[a.element], area_b = surfaces_.areas[b.element];
    const uint32_t seed = mixed(mixed(seed_, uint32_t(&a - pieces_.data())), uint32_t(&b - pieces_.data()));
    if (a_lies.front && b_lies.front) {
        Link link{blockers_, slack, std::min(area_a, area_b), seed};
        const double found = a_lies.back || b_lies.back ? between_fronts(a.quad, b.quad, link)
                                                        : unblocked(a.quad, b.quad, link, 0);
        if (b.takes_front) credit(a, b, found, link, false);
        if (a.takes_front) credit(b, a, found, link, false);
    }
    if (b_lies.front && a_lies.back && b.takes_back) {
        Link link{blockers_, slack, area_a, seed + 1};
        credit(a, b, between_fronts(a.quad, b.quad.turned(), link), link, true);
    }
    if (a_lies.front && b_lies.back && a.takes_back) {
        Link link{blockers_, slack, area_b, seed + 2};
        credit(b, a, between_fronts(b.quad, a.quad.turned(), link), link, true);
    }
}

void Pairs::credit(const Piece& from, const Piece& to, double exchange_area, const Link& link, bool at_back) {
    RowNotes& notes = notes_[from.element];
    if (link.sampled && !notes.sampled) notes.sampled = true;
    if (exchange_area <= 0) return;
    const double share = exchange_area / surfaces_.areas[from.element];
    matrix_[from.element * (surfaces_.areas.size() + 1) + to.element] += share;
    if (at_back) notes.back_share += uint64_t(share * 0x1p52);
}

double Pairs::between_fronts(const Quad& a, const Quad& b, Link& link) const {
    const ClippedOutline seen_a(a.corners, b.center, b.normal, link.slack),
        seen_b(b.corners, a.center, a.normal, link.slack);
    double sum = 0;
    for_each_quad(seen_a.outline(), a.normal, [&](const Quad& from) {
        for_each_quad(seen_b.outline(), b.normal,
                      [&](const Quad& to) { sum += unblocked(from, to, link, 0); });
    });
    return sum;
}

// Rays go by the light that a pair exchanges. One that needs many is halved instead, since a half is often
// clear or hidden; so is a near one, in which a few short rays would outweigh the rest.
double Pairs::unblocked(const Quad& a, const Quad& b, Link& link, int depth) const {
    const Shaft shaft = link.blockers.shaft_between(a, b, link.slack);
    if (shaft.state == Shaft::State::hidden) return 0;
    const double whole = exchange_area(a, b), share = whole / link.area;
    if (!(share > negligible_share)) return 0;
    if (shaft.state == Shaft::State::clear) return whole;

    constexpr int fewest_rays = 16, deepest = 48;
    const double rays = share * rays_per_row_;
    const bool is_near = a.radius + b.radius > distance(a.center, b.center);
    if (rays > (is_near ? 2 * fewest_rays : sobol_count) && depth < deepest) {
        const auto [first, second] = halves_of(a.radius > b.radius ? a : b);
        const Quad& other = a.radius > b.radius ? b : a;
        const double sum = unblocked(first, other, link, depth + 1);
        return sum + unblocked(second, other, link, depth + 1);
    }
    link.sampled = true, link.seed = mixed(link.seed, 0);
    const auto count = std::bit_ceil(unsigned(std::clamp<double>(rays, fewest_rays, sobol_count)));
    return whole * clear_share(a, b, shaft, int(count), link.seed);
}

double Pairs::clear_share(const Quad& a, const Quad& b, const Shaft& shaft, int rays, uint32_t seed) const {
    const SightSpace space{(a.radius < b.radius ? a : b).center,
                           distance(a.center, b.center) + a.radius + b.radius};
    Sight sight{space.corners(a), space.corners(b), a.normal, b.normal, rays, random_shift(seed), {}};
    if (shaft.state == Shaft::State::crowded) {
        SightLines lines;
        kernels_.draw_sight_lines(sight, lines);
        return trace_clear_share(lines, rays, space, a, b, tracer_);
    }
    std::array<Screen, std::tuple_size_v<decltype(shaft.blockers)>> screens;
    for (size_t i = 0; i < shaft.count; ++i) screens[i] = space.screen(*shaft.blockers[i]);
    sight.screens = std::span(screens).first(shaft.count);
    return kernels_.clear_share(sight);
}

}  // namespace halation::factors
