#include <halation/bezier.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace halation {
namespace {

void check_curve(const BezierCurve& curve) {
    if (curve.points.empty()) throw std::invalid_argument("a curve needs at least one control point");
}

// Measured from the nearer end, so that t = 0 and t = 1 give the ends exactly, and equal ends give
// themselves.
Vec3d between(const Vec3d& a, const Vec3d& b, double t) {
    return t < 0.5 ? a + (b - a) * t : b + (a - b) * (1 - t);
}

// De Casteljau's algorithm: each round joins neighbours, which leaves one point fewer. The rounds' last
// points stay behind, and are the control points of the curve after `t`.
void cut_off_start(std::span<Vec3d> points, double t) {
    for (size_t count = points.size() - 1; count > 0; --count) {
        for (size_t i = 0; i < count; ++i) points[i] = between(points[i], points[i + 1], t);
    }
}

// The integral of a curve's speed.
class Odometer {
public:
    explicit Odometer(const BezierCurve& curve) : velocity_(derivative(curve)) {
        for (const Vec3d& point : velocity_.points) tolerance_ = std::max(tolerance_, 1e-12 * length(point));
    }

    double speed(double t) {
        scratch_ = velocity_.points;
        cut_off_start(scratch_, t);
        return length(scratch_.front());
    }

    double distance(double from, double to) { return refined(from, to, estimate(from, to), 40); }

private:
    // Five-point Gauss-Lobatto quadrature. It samples the ends too, so a cusp cannot hide beside one.
    double estimate(double from, double to) {
        const double middle = (from + to) / 2, half = (to - from) / 2, inner = half * std::sqrt(3.0 / 7);
        return half / 90 *
               (9 * (speed(from) + speed(to)) + 49 * (speed(middle - inner) + speed(middle + inner)) +
                64 * speed(middle));
    }

    double refined(double from, double to, double whole, int depth) {
        const double middle = (from + to) / 2, first = estimate(from, middle), second = estimate(middle, to);
        const double error = std::abs(first + second - whole);
        if (depth == 0 || !(error > tolerance_ + 1e-13 * std::abs(whole))) return first + second;
        return refined(from, middle, first, depth - 1) + refined(middle, to, second, depth - 1);
    }

    BezierCurve velocity_;
    std::vector<Vec3d> scratch_;
    double tolerance_ = 0;
};

}  // namespace

Vec3d de_casteljau(const BezierCurve& curve, double t) {
    check_curve(curve);
    std::vector<Vec3d> points = curve.points;
    cut_off_start(points, t);
    return points.front();
}

// Built up as Pascal's triangle is, since the binomials of a high degree would overflow.
std::vector<double> bernstein_weights(size_t degree, double t) {
    std::vector<double> weights{1};
    weights.resize(degree + 1);
    for (size_t row = 1; row <= degree; ++row) {
        for (size_t i = row; i > 0; --i) weights[i] = (1 - t) * weights[i] + t * weights[i - 1];
        weights[0] *= 1 - t;
    }
    return weights;
}

Vec3d bernstein_sum(const BezierCurve& curve, double t) {
    check_curve(curve);
    const std::vector<double> weights = bernstein_weights(curve.points.size() - 1, t);
    Vec3d sum(0);
    for (size_t i = 0; i < weights.size(); ++i) sum += weights[i] * curve.points[i];
    return sum;
}

BezierCurve derivative(const BezierCurve& curve) {
    check_curve(curve);
    const size_t degree = curve.points.size() - 1;
    BezierCurve velocity{std::vector(std::max<size_t>(degree, 1), Vec3d(0))};
    for (size_t i = 0; i < degree; ++i)
        velocity.points[i] = double(degree) * (curve.points[i + 1] - curve.points[i]);
    return velocity;
}

std::pair<BezierCurve, BezierCurve> split(const BezierCurve& curve, double t) {
    check_curve(curve);
    BezierCurve before = curve, after = curve;
    cut_off_start(after.points, t);
    std::ranges::reverse(before.points);
    cut_off_start(before.points, 1 - t);
    std::ranges::reverse(before.points);
    before.points.back() = after.points.front();
    return {std::move(before), std::move(after)};
}

double arc_length(const BezierCurve& curve, double t) { return Odometer(curve).distance(0, t); }

// Newton's method, which falls back on bisection where the curve is too slow for it.
double parameter_at_length(const BezierCurve& curve, double length) {
    Odometer odometer(curve);
    const double whole = odometer.distance(0, 1);
    if (!(length > 0)) return 0;
    if (length >= whole) return 1;
    double low = 0, high = 1, t = length / whole;
    for (int step = 0; step < 60; ++step) {
        const double excess = odometer.distance(0, t) - length;
        if (std::abs(excess) <= 1e-11 * whole) break;
        (excess > 0 ? high : low) = t;
        t -= excess / odometer.speed(t);
        if (!(t > low && t < high)) t = (low + high) / 2;
    }
    return t;
}

BezierChain bezier_chain(std::span<const Vec3d> points, size_t degree) {
    if (degree == 0) throw std::invalid_argument("a curve's degree must be at least 1");
    if (points.size() <= degree || (points.size() - 1) % degree != 0) {
        throw std::invalid_argument(fmt::format("curves of degree {} need {}, {}, {}... points, not {}",
                                                degree, degree + 1, 2 * degree + 1, 3 * degree + 1,
                                                points.size()));
    }
    BezierChain chain;
    for (size_t first = 0; first + 1 < points.size(); first += degree) {
        const std::span own = points.subspan(first, degree + 1);
        chain.segments.push_back({{own.begin(), own.end()}});
    }
    return chain;
}

double arc_length(const BezierChain& chain) {
    double sum = 0;
    for (const BezierCurve& segment : chain.segments) sum += arc_length(segment);
    return sum;
}

Vec3d point_at_length(const BezierChain& chain, double length) {
    if (chain.segments.empty()) throw std::invalid_argument("a chain needs at least one segment");
    for (const BezierCurve& segment : chain.segments) {
        const double own = arc_length(segment);
        if (length < own) return de_casteljau(segment, parameter_at_length(segment, length));
        length -= own;
    }
    return chain.segments.back().points.back();
}

}  // namespace halation
