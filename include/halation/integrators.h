#pragma once

// Steps of ordinary differential equations, over any state. This header needs nothing else of the library.
// docs/particles.md compares the methods.
//
// A state is a number, anything with `a + b * h`, an array or vector of states, or a type with its own
// add_scaled. `Time` is the type of the state's numbers: float for a Vec3f, and double for a Vec3d.
#include <cmath>
#include <cstdint>
#include <iterator>
#include <limits>
#include <stdexcept>
#include <string_view>
#include <type_traits>
#include <vector>

namespace halation {

enum class Integrator : uint8_t {
    euler,
    midpoint,
    heun,
    rk4,
    step_doubling,
    symplectic_euler,
    verlet,
    implicit_euler,
};

/// In that order, as scene files spell them.
inline constexpr std::string_view integrator_names[]{
    "euler", "midpoint", "heun", "rk4", "step-doubling", "symplectic-euler", "verlet", "implicit-euler"};

namespace ode {

/// y + h slope. It is all that the explicit methods ask of a state.
template <class State, class Time>
[[nodiscard]] State add_scaled(const State& y, Time h, const State& slope) {
    if constexpr (requires { y + slope* h; }) {
        return y + slope * h;
    } else {
        State sum = y;
        for (size_t i = 0; i < std::size(y); ++i) sum[i] = add_scaled(y[i], h, slope[i]);
        return sum;
    }
}

/// For the methods that measure errors. A type of your own needs `dot`, or its own inner_product.
template <class State>
[[nodiscard]] double inner_product(const State& a, const State& b) {
    if constexpr (std::is_arithmetic_v<State>) {
        return double(a) * b;
    } else if constexpr (requires { dot(a, b); }) {
        return dot(a, b);
    } else {
        double sum = 0;
        for (size_t i = 0; i < size_t(std::size(a)); ++i) sum += inner_product(a[i], b[i]);
        return sum;
    }
}

template <class State>
[[nodiscard]] double magnitude(const State& y) {
    return std::sqrt(inner_product(y, y));
}

/// The state of something that has inertia.
template <class Vector>
struct Phase {
    Vector position, velocity;
};

template <class Vector, class Time>
[[nodiscard]] Phase<Vector> add_scaled(const Phase<Vector>& y, Time h, const Phase<Vector>& slope) {
    return {add_scaled(y.position, h, slope.position), add_scaled(y.velocity, h, slope.velocity)};
}

template <class Vector>
[[nodiscard]] double inner_product(const Phase<Vector>& a, const Phase<Vector>& b) {
    return inner_product(a.position, b.position) + inner_product(a.velocity, b.velocity);
}

// For y' = f(t, y). Each goes from `y` at the time `t` to the state at t + h.

/// First order.
template <class State, class Time>
[[nodiscard]] State euler(const auto& f, Time t, const State& y, Time h) {
    return add_scaled(y, h, State(f(t, y)));
}

/// Second order: the slope halfway.
template <class State, class Time>
[[nodiscard]] State midpoint(const auto& f, Time t, const State& y, Time h) {
    return add_scaled(y, h, State(f(t + h / 2, ode::euler(f, t, y, h / 2))));
}

/// Second order: the mean of the slopes at both ends.
template <class State, class Time>
[[nodiscard]] State heun(const auto& f, Time t, const State& y, Time h) {
    const State first = f(t, y), last = f(t + h, add_scaled(y, h, first));
    return add_scaled(y, h / 2, add_scaled(first, Time(1), last));
}

/// Fourth order: the classical method of Runge and Kutta.
template <class State, class Time>
[[nodiscard]] State rk4(const auto& f, Time t, const State& y, Time h) {
    const State k1 = f(t, y), k2 = f(t + h / 2, add_scaled(y, h / 2, k1)),
                k3 = f(t + h / 2, add_scaled(y, h / 2, k2)), k4 = f(t + h, add_scaled(y, h, k3));
    return add_scaled(y, h / 6,
                      add_scaled(add_scaled(k1, Time(1), k4), Time(2), add_scaled(k2, Time(1), k3)));
}

template <class State>
struct Doubled {
    State state;
    State gap;  ///< Between the two answers: 15 times the error of the better.
};

/// Fifth order: one step of RK4 against two of half the length, with the error that this shows taken off.
template <class State, class Time>
[[nodiscard]] Doubled<State> step_doubling(const auto& f, Time t, const State& y, Time h) {
    const State halves = ode::rk4(f, t + h / 2, ode::rk4(f, t, y, h / 2), h / 2);
    const State gap = add_scaled(halves, Time(-1), ode::rk4(f, t, y, h));
    return {add_scaled(halves, Time(1) / 15, gap), gap};
}

/// Step doubling, in as many steps as keep the error of each below `tolerance`.
/// Throws std::domain_error where no step is short enough, as at a pole.
template <class State, class Time>
[[nodiscard]] State adaptive(const auto& f, Time t, State y, Time duration, double tolerance) {
    const Time end = t + duration;
    for (Time h = duration; t != end;) {
        const bool is_last = std::abs(h) >= std::abs(end - t);
        if (is_last) h = end - t;
        if (!(std::abs(t + h - t) > 0)) throw std::domain_error("no step is short enough for this tolerance");
        const Doubled<State> tried = ode::step_doubling(f, t, y, h);
        const double excess = ode::magnitude(tried.gap) / 15 / tolerance;
        if (excess <= 1) y = tried.state, t = is_last ? end : t + h;
        h *= Time(std::fmin(std::fmax(0.9 * std::pow(excess, -0.2), 0.1), 4));  // The error goes as h^5.
    }
    return y;
}

namespace detail {

// What Newton's method adds to a guess at the solution of next = y + h f(t + h, next).
template <class State, class Time>
State newton_change(const auto& f, Time t, const State& y, Time h, const auto& solve, const State& guess) {
    return solve(guess, add_scaled(add_scaled(y, Time(-1), guess), h, State(f(t + h, guess))));
}

// The x for which times(x) is `residual` (Walker and Zhou 1994, "A Simpler GMRES").
template <class Time, class State>
State gmres(const auto& times, State residual, double precision) {
    const State zero = add_scaled(residual, Time(-1), residual);
    const double enough = precision * ode::magnitude(residual);
    std::vector<State> directions, images;  // The images are orthonormal.
    State x = zero;
    while (images.size() < 100 && ode::magnitude(residual) > enough) {
        State direction = images.empty() ? residual : images.back(), image = times(direction);
        for (size_t i = 0; i < images.size(); ++i) {
            const auto shared = Time(inner_product(image, images[i]));
            image = add_scaled(image, -shared, images[i]);
            direction = add_scaled(direction, -shared, directions[i]);
        }
        const auto size = Time(ode::magnitude(image));
        if (!(size > 0)) break;
        images.push_back(add_scaled(zero, 1 / size, image));
        directions.push_back(add_scaled(zero, 1 / size, direction));
        const auto along = Time(inner_product(residual, images.back()));
        x = add_scaled(x, along, directions.back());
        residual = add_scaled(residual, -along, images.back());
    }
    return x;
}

}  // namespace detail

/// First order, and stable at any step: the slope at the end. It takes `rounds` of Newton's method, of which
/// a linear `f` needs one. solve(at, r) gives the x for which x - h J x = r, where J is f's Jacobian at `at`.
template <class State, class Time>
[[nodiscard]] State implicit_euler(const auto& f, Time t, const State& y, Time h, const auto& solve,
                                   int rounds = 1) {
    State next = y;
    for (int i = 0; i < rounds; ++i)
        next = add_scaled(next, Time(1), detail::newton_change(f, t, y, h, solve, next));
    return next;
}

/// The same with finite differences for the Jacobian, until it converges. Throws std::domain_error if not.
template <class State, class Time>
[[nodiscard]] State implicit_euler(const auto& f, Time t, const State& y, Time h) {
    const double precision = std::sqrt(std::numeric_limits<Time>::epsilon());
    const auto solve = [&](const State& at, const State& residual) {
        const State slope = f(t + h, at);
        const double size = ode::magnitude(at) > 0 ? ode::magnitude(at) : ode::magnitude(residual);
        const auto times = [&](const State& x) {
            const auto nudge = Time(precision * size / ode::magnitude(x));
            const State nudged = f(t + h, add_scaled(at, nudge, x));
            return add_scaled(x, -h / nudge, add_scaled(nudged, Time(-1), slope));
        };
        return detail::gmres<Time>(times, residual, precision);
    };
    State next = y;
    for (int i = 0; i < 100; ++i) {
        const State change = detail::newton_change(f, t, y, h, solve, next);
        next = add_scaled(next, Time(1), change);
        if (ode::magnitude(change) <=
            precision * ode::magnitude(next) + precision * precision * ode::magnitude(y))
            return next;
    }
    throw std::domain_error("implicit Euler does not converge; take shorter steps");
}

// For x'' = a(t, x, v).

/// First order, and its energy does not drift: the velocity first, and then the position with that.
template <class Vector, class Time>
[[nodiscard]] Phase<Vector> symplectic_euler(const auto& a, Time t, const Phase<Vector>& y, Time h) {
    const Vector velocity = add_scaled(y.velocity, h, Vector(a(t, y.position, y.velocity)));
    return {add_scaled(y.position, h, velocity), velocity};
}

/// Velocity Verlet: second order, and its energy does not drift. A force that depends on the velocity is
/// given Euler's estimate of it at the end, which keeps the order.
template <class Vector, class Time>
[[nodiscard]] Phase<Vector> verlet(const auto& a, Time t, const Phase<Vector>& y, Time h) {
    const Vector first = a(t, y.position, y.velocity), halfway = add_scaled(y.velocity, h / 2, first);
    const Vector position = add_scaled(y.position, h, halfway);
    return {position,
            add_scaled(halfway, h / 2, Vector(a(t + h, position, add_scaled(y.velocity, h, first))))};
}

/// Any of the methods. `implicit` is nothing, or implicit_euler's `solve` over phases and perhaps `rounds`.
template <class Vector, class Time>
[[nodiscard]] Phase<Vector> step(Integrator method, const auto& a, Time t, const Phase<Vector>& y, Time h,
                                 const auto&... implicit) {
    const auto f = [&](Time time, const Phase<Vector>& at) {
        return Phase<Vector>{at.velocity, a(time, at.position, at.velocity)};
    };
    switch (method) {
        case Integrator::euler: return ode::euler(f, t, y, h);
        case Integrator::midpoint: return ode::midpoint(f, t, y, h);
        case Integrator::heun: return ode::heun(f, t, y, h);
        case Integrator::rk4: return ode::rk4(f, t, y, h);
        case Integrator::step_doubling: return ode::step_doubling(f, t, y, h).state;
        case Integrator::symplectic_euler: return ode::symplectic_euler(a, t, y, h);
        case Integrator::verlet: return ode::verlet(a, t, y, h);
        case Integrator::implicit_euler: return ode::implicit_euler(f, t, y, h, implicit...);
    }
    throw std::invalid_argument("there is no such integrator");
}

}  // namespace ode
}  // namespace halation
