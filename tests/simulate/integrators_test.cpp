#include <halation/integrators.h>
#include <halation/math.h>

#include <gmock/gmock.h>

#include <array>
#include <complex>
#include <numbers>

namespace halation::ode {
namespace {

using Swing = Phase<double>;

Swing after_steps(Integrator method, double h, int steps, double frequency = 1, Swing y = {1, 0}) {
    const auto spring = [&](double, double x, double) { return -frequency * frequency * x; };
    for (int i = 0; i < steps; ++i) y = step(method, spring, i * h, y, h);
    return y;
}

double energy_factor(Integrator method, double z, int steps) {
    const Swing y = after_steps(method, z, steps);
    return inner_product(y, y);
}

std::string_view name_of(Integrator method) { return integrator_names[size_t(method)]; }

TEST(Integrators, TenStepsOfASpringGiveTheKnownValues) {
    const std::pair<Integrator, Swing> known[]{
        {Integrator::euler, {0.570790450, -0.882508010}},
        {Integrator::implicit_euler, {0.516729148, -0.798922989}},
        {Integrator::symplectic_euler, {0.497813732, -0.842750388}},
        {Integrator::midpoint, {0.538970698, -0.842472917}},
        {Integrator::heun, {0.538970698, -0.842472917}},
        {Integrator::verlet, {0.539951251, -0.840643512}},
        {Integrator::rk4, {0.540302967, -0.841470478}},
        {Integrator::step_doubling, {0.540302306, -0.841470985}},  // The exact answer.
    };
    for (const auto& [method, expected] : known) {
        const Swing y = after_steps(method, 0.1, 10);
        const double tolerance = method == Integrator::step_doubling ? 5e-9 : 1e-9;
        EXPECT_NEAR(y.position, expected.position, tolerance) << name_of(method);
        EXPECT_NEAR(y.velocity, expected.velocity, tolerance) << name_of(method);
    }
}

TEST(Integrators, HaveTheirOrders) {
    constexpr int orders[]{1, 2, 2, 4, 5, 1, 2, 1};
    // Both have x = cos t. The second is not linear, and depends on the time and the velocity too.
    for (const double twist : {0.0, 0.3}) {
        const auto a = [&](double t, double x, double v) {
            return -x + twist * (std::pow(std::cos(t), 2) - x * x - std::sin(t) - v);
        };
        for (size_t i = 0; i < std::size(orders); ++i) {
            const auto error = [&](int steps) {
                Swing y{1, 0};
                for (int n = 0; n < steps; ++n) y = step(Integrator(i), a, 1.0 * n / steps, y, 1.0 / steps);
                return std::hypot(y.position - std::cos(1), y.velocity + std::sin(1));
            };
            EXPECT_NEAR(std::log2(error(20) / error(40)), orders[i], 0.1)
                << integrator_names[i] << ' ' << twist;
        }
    }
}

TEST(Integrators, ChangeASpringsEnergyByTheKnownFactors) {
    for (const double z : {0.01, 0.1, 1.0, 2.5}) {
        const std::pair<Integrator, double> known[]{
            {Integrator::euler, 1 + z * z},
            {Integrator::implicit_euler, 1 / (1 + z * z)},
            {Integrator::midpoint, 1 + std::pow(z, 4) / 4},
            {Integrator::heun, 1 + std::pow(z, 4) / 4},
            {Integrator::rk4, 1 - std::pow(z, 6) / 72 + std::pow(z, 8) / 576},
        };
        for (const auto& [method, factor] : known)
            EXPECT_NEAR(energy_factor(method, z, 3) / std::pow(factor, 3), 1, 1e-11)
                << name_of(method) << ' ' << z;
    }
}

TEST(Integrators, SymplecticOnesKeepTheEnergyBoundedWithoutDrift) {
    for (const auto& [method, band] :
         {std::pair{Integrator::symplectic_euler, 0.053}, {Integrator::verlet, 0.00251}}) {
        Swing y{1, 0};
        std::array<double, 2> means{};
        for (int i = 0; i < 40'000; ++i) {
            y = after_steps(method, 0.1, 1, 1, y);
            ASSERT_NEAR(inner_product(y, y), 1, band) << name_of(method);
            means[i / 20'000] += inner_product(y, y) / 20'000;
        }
        EXPECT_NEAR(means[0], means[1], band / 100) << name_of(method);
    }
}

TEST(Integrators, AreStableOnASpringUpToTheKnownLimits) {
    for (const auto& [method, limit] : {std::pair{Integrator::symplectic_euler, 2.0},
                                        {Integrator::verlet, 2.0},
                                        {Integrator::rk4, 2 * std::numbers::sqrt2}}) {
        EXPECT_LT(energy_factor(method, 0.999 * limit, 2000), 1e4) << name_of(method);
        EXPECT_GT(energy_factor(method, 1.001 * limit, 2000), 1e10) << name_of(method);
    }
    for (const double frequency : {1.0, 1e2, 1e4}) {
        const Swing y = after_steps(Integrator::implicit_euler, 10, 1, frequency);
        EXPECT_NEAR(y.position * (1 + 100 * frequency * frequency), 1, 1e-6) << frequency;
    }
}

TEST(Integrators, AreStableOnDecayUpToTheKnownLimits) {
    const auto decay = [](double, double y) { return -y; };
    for (const double side : {-1e-6, 1e-6}) {
        EXPECT_EQ(std::abs(ode::euler(decay, 0.0, 1.0, 2 + side)) < 1, side < 0);
        EXPECT_EQ(std::abs(ode::midpoint(decay, 0.0, 1.0, 2 + side)) < 1, side < 0);
        EXPECT_EQ(std::abs(ode::rk4(decay, 0.0, 1.0, 2.785294 + side)) < 1, side < 0);
    }
    EXPECT_NEAR(ode::implicit_euler(decay, 0.0, 1.0, 999.0), 1e-3, 1e-14);
}

TEST(Integrators, DifferWhereTheEquationIsNotLinear) {
    const auto f = [](double, double y) { return y * y; };
    EXPECT_NEAR(ode::midpoint(f, 0.0, 1.0, 0.1), 1.11025, 1e-14);
    EXPECT_NEAR(ode::heun(f, 0.0, 1.0, 0.1), 1.1105, 1e-14);
    EXPECT_NEAR(ode::implicit_euler(f, 0.0, 1.0, 0.1), 5 - std::sqrt(15), 1e-12);
    EXPECT_THROW((void)ode::implicit_euler(f, 0.0, 1.0, 1.0), std::domain_error) << "y = 1 + y² has no root.";
    EXPECT_THROW((void)adaptive(f, 0.0, 1.0, 2.0, 1e-3), std::domain_error) << "It has a pole at 1.";
}

TEST(Integrators, StepDoublingFollowsAnEccentricOrbitToItsTolerance) {
    int calls = 0;
    const auto kepler = [&](double, const Phase<Vec2d>& y) {
        return ++calls, Phase<Vec2d>{y.velocity, -y.position / std::pow(length(y.position), 3)};
    };
    const Phase<Vec2d> start{{0.1, 0}, {0, std::sqrt(19)}};  // Its eccentricity is 0.9, and its period 2 pi.
    const double period = 2 * std::numbers::pi;
    EXPECT_LT(distance(adaptive(kepler, 0.0, start, period, 1e-9).position, start.position), 1e-5);
    Phase<Vec2d> even = start;
    for (int i = 0, steps = calls / 4; i < steps; ++i) even = ode::rk4(kepler, 0.0, even, period / steps);
    EXPECT_GT(distance(even.position, start.position), 1e-3) << "Even steps of the same cost do far worse.";
}

TEST(Integrators, TakeAnyState) {
    const auto turn = [](double, std::complex<double> y) { return y * std::complex<double>(0, 1); };
    EXPECT_NEAR(std::arg(ode::rk4(turn, 0.0, std::complex<double>(1), 0.1)), 0.1, 1e-7);

    const auto fall = [](float, Vec3f, Vec3f) { return Vec3f(0, -10, 0); };
    EXPECT_EQ(ode::verlet(fall, 0.f, Phase<Vec3f>{Vec3f(0), Vec3f(1, 0, 0)}, 1.f).position, Vec3f(1, -5, 0));

    // Heat in a rod with cold ends, in a step 50 times longer than Euler could take. Each sine just shrinks.
    const auto heat = [](double, const std::vector<double>& u) {
        std::vector<double> rate(u.size());
        for (size_t i = 1; i + 1 < u.size(); ++i) rate[i] = u[i - 1] - 2 * u[i] + u[i + 1];
        return rate;
    };
    std::vector<double> rod(33), expected(33);
    for (const int waves : {1, 4, 7, 30}) {
        const double angle = waves * std::numbers::pi / 32;
        for (int i = 0; i < 33; ++i)
            rod[i] += std::sin(angle * i),
                expected[i] += std::sin(angle * i) / (1 + 50 * (1 - std::cos(angle)));
    }
    EXPECT_THAT(ode::implicit_euler(heat, 0.0, rod, 25.0),
                testing::Pointwise(testing::DoubleNear(1e-10), expected));
}

}  // namespace
}  // namespace halation::ode
