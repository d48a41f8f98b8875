#include "radiosity/form_factor.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace halation {
namespace {

struct GaussPoint {
    double at, weight;  // Over the interval from 0 to 1.
};

// Gauss-Legendre rules of two to five points.
constexpr std::array<GaussPoint, 2> gauss_2{{{0.21132486540518712, 0.5}, {0.78867513459481288, 0.5}}};
constexpr std::array<GaussPoint, 3> gauss_3{
    {{0.11270166537925831, 5 / 18.0}, {0.5, 8 / 18.0}, {0.88729833462074169, 5 / 18.0}}};
constexpr std::array<GaussPoint, 4> gauss_4{{{0.06943184420297371, 0.17392742256872693},
                                             {0.33000947820757187, 0.32607257743127307},
                                             {0.66999052179242813, 0.32607257743127307},
                                             {0.93056815579702629, 0.17392742256872693}}};
constexpr std::array<GaussPoint, 5> gauss_5{{{0.04691007703066800, 0.11846344252809454},
                                             {0.23076534494715845, 0.23931433524968323},
                                             {0.5, 0.28444444444444444},
                                             {0.76923465505284155, 0.23931433524968323},
                                             {0.95308992296933200, 0.11846344252809454}}};

// Twice the polygon's area, along its normal.
Vec3d area_vector(Outline polygon) {
    Vec3d sum(0);
    for (size_t i = 2; i < polygon.size(); ++i)
        sum += cross(polygon[i - 1] - polygon[0], polygon[i] - polygon[0]);
    return sum;
}

// A rule's points on a quad. Each weight holds its share of the area and its height over the other quad,
// which is the other's cosine times the distance.
template <size_t order>
struct QuadPoints {
    std::array<double, order * order> x, y, z, weight;

    QuadPoints(const Quad& quad, const Quad& other, const std::array<GaussPoint, order>& rule) {
        const auto& [a, b, c, d] = quad.corners;
        const Vec3d along_u = b - a, along_v = d - a, twist = c - b - along_v;
        const double area = dot(cross(along_u, along_v), quad.normal),
                     area_by_u = dot(cross(along_u, twist), quad.normal),
                     area_by_v = dot(cross(twist, along_v), quad.normal);
        for (size_t i = 0; i < order * order; ++i) {
            const GaussPoint u = rule[i % order], v = rule[i / order];
            const Vec3d point = a + along_u * u.at + (along_v + twist * u.at) * v.at;
            x[i] = point.x, y[i] = point.y, z[i] = point.z;
            weight[i] =
                u.weight * v.weight * (area + area_by_u * u.at + area_by_v * v.at) * other.height_of(point);
        }
    }
};

// The definition: the integral of cos cos / (pi r^2) over both areas. It is smooth if they are far apart.
template <size_t order>
double integrate_areas(const Quad& a, const Quad& b, const std::array<GaussPoint, order>& rule) {
    const QuadPoints<order> from(a, b, rule), to(b, a, rule);
    std::array<double, order * order> sums{};
    for (size_t i = 0; i < sums.size(); ++i) {
        for (size_t j = 0; j < sums.size(); ++j) {
            const double x = to.x[j] - from.x[i], y = to.y[j] - from.y[i], z = to.z[j] - from.z[i];
            const double r2 = x * x + y * y + z * z;
            sums[j] += from.weight[i] / (r2 * r2);
        }
    }
    double sum = 0;
    for (size_t j = 0; j < sums.size(); ++j) sum += sums[j] * to.weight[j];
    return sum / std::numbers::pi;
}

struct ContourEdge {
    Vec3d start, direction;
    double length;

    ContourEdge(const Quad& quad, size_t i, const Vec3d& origin, double unit)
        : start((quad.corners[i] - origin) / unit),
          direction((quad.corners[(i + 1) % 4] - quad.corners[i]) / unit),
          length(glm::length(direction)) {
        if (length > 0) direction /= length;
    }

    // The integral of ln r along the edge, but for a constant that cancels around a contour (Mitalas and
    // Stephenson 1966, "FORTRAN IV Programs to Calculate Radiant Energy Interchange Factors").
    [[nodiscard]] double log_distance_from(const Vec3d& point) const {
        const double first = dot(start - point, direction), last = first + length;
        const double gap = glm::length(cross(start - point, direction));
        const auto end_term = [&](double t) { return t == 0 ? 0 : t * std::log(t * t + gap * gap) / 2; };
        return end_term(last) - end_term(first) + gap * std::atan2(gap * length, gap * gap + first * last);
    }
};

// The integral of that over a stretch of another edge. The stretch is halved while it is longer than its way
// to a singularity: an end of `inner`, or the place where the two lines pass each other.
double integrate_edges(const ContourEdge& outer, const ContourEdge& inner, double from, double to) {
    const double span = to - from, middle = from + span / 2;
    const Vec3d offset = outer.start + outer.direction * middle - inner.start;
    const bool is_near = span > length(offset) || span > distance(offset, inner.direction * inner.length) ||
                         span * (length(cross(outer.direction, inner.direction)) - 1e-9) >
                             length(cross(offset, inner.direction));
    if (is_near && span > outer.length / 1000)
        return integrate_edges(outer, inner, from, middle) + integrate_edges(outer, inner, middle, to);
    double sum = 0;
    for (const auto [at, weight] : gauss_5)
        sum += weight * inner.log_distance_from(outer.start + outer.direction * (from + span * at));
    return sum * span;
}

// Stokes' theorem turns the two areas into their contours: A F is the integral of ln r da . db / 2 pi
// (Sparrow 1963, "A New and Simpler Formulation for Radiative Angle Factors").
double integrate_contours(const Quad& small, const Quad& large) {
    const double unit = large.radius;
    double sum = 0;
    for (size_t i = 0; i < 4; ++i) {
        const ContourEdge outer(small, i, small.center, unit);
        for (size_t j = 0; j < 4; ++j) {
            const ContourEdge inner(large, j, small.center, unit);
            if (const double cosine = dot(outer.direction, inner.direction); cosine != 0)
                sum += cosine * integrate_edges(outer, inner, 0, outer.length);
        }
    }
    return std::max(sum, 0.0) * unit * unit / (2 * std::numbers::pi);
}

}  // namespace

Quad::Quad(const std::array<Vec3d, 4>& points, const Vec3d& front)
    : corners(points),
      normal(front),
      center((points[0] + points[1] + points[2] + points[3]) / 4.0),
      radius(0),
      area(dot(cross(points[2] - points[0], points[3] - points[1]), front) / 2) {
    for (const Vec3d& corner : corners) radius = std::max(radius, dot(corner - center, corner - center));
    radius = std::sqrt(radius);
}

// Unlike cut_polygon, it takes corners within `slack` to be on the plane, so that neighbours gain no slivers.
ClippedOutline::ClippedOutline(Outline polygon, const Vec3d& on_plane, const Vec3d& normal, double slack) {
    bool shows = false;
    for (size_t i = 0; i < polygon.size(); ++i) {
        const Vec3d &a = polygon[i], &b = polygon[i + 1 == polygon.size() ? 0 : i + 1];
        if (a == b) continue;
        const double above_a = dot(a - on_plane, normal), above_b = dot(b - on_plane, normal);
        shows = shows || above_a > slack;
        if (above_a >= -slack) corners_[size_++] = a;
        if (std::min(above_a, above_b) < -slack && std::max(above_a, above_b) > slack)
            corners_[size_++] = a + (b - a) * (above_a / (above_a - above_b));
    }
    if (!shows) size_ = 0;
}

// Lambert's formula: each edge adds the angle that it subtends, times the cosine between the normal and that
// of the plane through it and the point.
double form_factor(const Vec3d& point, const Vec3d& normal, Outline to) {
    if (dot(point - to[0], area_vector(to)) <= 0) return 0;
    const ClippedOutline clipped(to, point, normal);
    const Outline seen = clipped.outline();
    double sum = 0;
    for (size_t i = 0; i < seen.size(); ++i) {
        const Vec3d a = seen[i] - point, b = seen[i + 1 == seen.size() ? 0 : i + 1] - point;
        const Vec3d across = cross(b, a);
        if (const double sine = length(across); sine > 0)
            sum += std::atan2(sine, dot(a, b)) * dot(across, normal) / sine;
    }
    return std::max(sum, 0.0) / (2 * std::numbers::pi);
}

double exchange_area(const Quad& a, const Quad& b) {
    // A rule of n points errs by about this to the power 2n, or 2n - 1 where a quad tapers.
    const double closeness = (a.radius + b.radius) / distance(a.center, b.center);
    if (closeness < 0.06) return integrate_areas(a, b, gauss_2);
    if (closeness < 0.22) return integrate_areas(a, b, gauss_3);
    if (closeness < 0.4) return integrate_areas(a, b, gauss_4);
    if (closeness < 0.55) return integrate_areas(a, b, gauss_5);
    return a.radius < b.radius ? integrate_contours(a, b) : integrate_contours(b, a);
}

double exchange_area(Outline a, Outline b) {
    const Vec3d area_a = area_vector(a), area_b = area_vector(b);
    if (area_a == Vec3d(0) || area_b == Vec3d(0)) return 0;
    const Vec3d normal_a = normalize(area_a), normal_b = normalize(area_b);
    // Or rounding could make neighbours in one plane face each other.
    const double slack = 1e-12 * (distance(a[0], b[0]) + distance(a[0], a[1]) + distance(b[0], b[1]));
    const ClippedOutline seen_a(a, b[0], normal_b, slack), seen_b(b, a[0], normal_a, slack);
    double sum = 0;
    for_each_quad(seen_a.outline(), normal_a, [&](const Quad& from) {
        for_each_quad(seen_b.outline(), normal_b, [&](const Quad& to) { sum += exchange_area(from, to); });
    });
    return sum;
}

}  // namespace halation
