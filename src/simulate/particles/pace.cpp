#include "simulate/particles/pace.h"

#include <fmt/format.h>

#include <algorithm>

namespace halation::simulate {
namespace {

// A step is a linear map of (x, v). Jury's test says whether its eigenvalues are within the unit circle.
bool is_stable(Integrator method, const Mode& mode, double h) {
    const auto accelerate = [&](double, double x, double v) {
        return -mode.frequency * mode.frequency * x - mode.damping * v;
    };
    const auto [a, c] = ode::step(method, accelerate, 0.0, ode::Phase<double>{1, 0}, h);
    const auto [b, d] = ode::step(method, accelerate, 0.0, ode::Phase<double>{0, 1}, h);
    const double determinant = a * d - b * c, slack = 0.01 * h;  // Energy may grow by 1% in a second.
    return determinant <= 1 + slack && std::abs(a + d) <= 1 + determinant + slack;
}

}  // namespace

int stable_substeps(Integrator method, const Mode& mode) {
    constexpr double margin = 1.25;
    int count = 1;
    while (method != Integrator::implicit_euler && count <= most_substeps &&
           !is_stable(method, mode, margin * tick / count))
        count += 1 + count / 16;
    return count;
}

double expected_speed(const World& world, const Matter& body) {
    const Box3d own = body.bounds();
    // The most that gravity does to a kilogram, from the origin to a point in the box.
    const auto work = [](const Box3d& box, const Vec3d& gravity) {
        return dot(box.center(), gravity) + dot(box.size(), abs(gravity)) / 2;
    };
    double lowest = work(own, world.gravity);
    if (world.obstacles.walls) {
        lowest = work(*world.obstacles.walls, world.gravity);
    } else {
        for (const Matter& matter : world.scenery)
            lowest = std::max(lowest, work(matter.bounds(), world.gravity));
    }
    const double start = length(body.body->velocity) + length(body.body->spin) * length(own.size()) / 2 +
                         (body.body->drag > 0 ? length(world.wind) : 0);
    constexpr double nudge = 1;  // Something else may still hit it.
    return std::max(std::sqrt(start * start + 2 * std::max(lowest + work(own, -world.gravity), 0.0)), nudge);
}

double runaway_speed(const World& world, double expected) {
    return 5 * (expected + obstacle_speed(world)) + length(world.gravity) * (world.time + tick);
}

void check_positive(const Matter& body, std::string_view key, std::optional<double> value) {
    if (value && !(*value > 0 && std::isfinite(*value)))
        body.refuse(fmt::format("{} must be more than 0, not {:g}", key, *value));
}

void check_between(const Matter& body, std::string_view key, std::optional<double> value, double low,
                   double high) {
    if (value && !(*value >= low && *value <= high))
        body.refuse(fmt::format("{} must be from {} to {}, not {}", key, low, high, *value));
}

}  // namespace halation::simulate
