#include "simulate/particles/pace.h"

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
    // Along gravity, that is the most work done on a kilogram from the origin to a point in the box.
    double lowest = farthest_along(own, world.gravity);
    if (world.obstacles.walls) {
        lowest = farthest_along(*world.obstacles.walls, world.gravity);
    } else {
        for (const Matter& matter : world.scenery)
            lowest = std::max(lowest, farthest_along(matter.bounds(), world.gravity));
    }
    const double start = length(body.body->velocity) + length(body.body->spin) * length(own.size()) / 2 +
                         (body.body->drag > 0 ? length(world.wind) : 0);
    constexpr double nudge = 1;  // Something else may still hit it.
    return std::max(
        std::sqrt(start * start + 2 * std::max(lowest + farthest_along(own, -world.gravity), 0.0)), nudge);
}

double runaway_speed(const World& world, double expected) {
    return 5 * (expected + obstacle_speed(world)) + length(world.gravity) * (world.time + tick);
}

}  // namespace halation::simulate
