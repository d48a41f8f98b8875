// bench_cloth SCENE SECONDS EVERY simulates a scene of cloths and ropes among still obstacles, and prints
// JSON: the seconds to prepare and to step, the worst stretch of an edge at any tick, and at every EVERY-th
// tick the most edges through triangles, the scenery's included, and the least distance from a point to an
// obstacle.
#include <halation/load.h>

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <iostream>

#include "simulate/cloth/crossings.h"
#include "simulate/run.h"
#include "simulate/tick.h"

namespace {

using namespace halation;
using namespace halation::simulate;
using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

struct Judge {
    cloth::Tangle all;  // The fabrics come first.
    std::vector<Vec3f> rest;
    size_t sticks = 0, crossings = 0;
    float stretch = 0, clearance = 1;

    explicit Judge(const World& world) {
        for (const Matter& body : world.bodies) all.add(cloth::fabric_of(body, world));
        rest = all.points, sticks = all.edges.size();
        for (const Matter& obstacle : world.scenery) all.add(obstacle.surface());
    }

    void measure_stretch(const Run& run) {
        auto next = all.points.begin();
        for (const State& state : run.states()) next = std::ranges::copy(state.points, next).out;
        for (const auto& [a, b] : std::span(all.edges).first(sticks))
            stretch =
                std::max(stretch, distance(all.points[a], all.points[b]) / distance(rest[a], rest[b]) - 1);
    }

    void measure_penetration(const Run& run) {
        const auto is_fabric = [&](const std::array<uint32_t, 2>& crossing) {
            return crossing[0] < sticks || all.triangles[crossing[1]][0] < rest.size();
        };
        crossings = std::max<size_t>(crossings, std::ranges::count_if(all.crossings(), is_fabric));
        for (const Vec3f& point : std::span(all.points).first(rest.size())) {
            for (const Touch& touch : run.world().obstacles.near(point, std::max(clearance, 0.f)))
                clearance = std::min(clearance, touch.distance);
        }
    }
};

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 4) return 2;
    const Scene scene = load(argv[1]);
    Clock::time_point start = Clock::now();
    Run run(scene, 0);
    const double preparing = seconds_since(start);
    Judge judge(run.world());
    double stepping = 0;
    while (run.ticks() < std::lround(std::stod(argv[2]) / tick)) {
        start = Clock::now(), run.step(), stepping += seconds_since(start);
        judge.measure_stretch(run);
        if (run.ticks() % std::max(std::stoi(argv[3]), 1) == 0) judge.measure_penetration(run);
    }
    std::cout
        << fmt::format(
               R"({{"points": {}, "preparing": {}, "stepping": {}, "stretch": {}, "crossings": {}, "clearance": {}}})",
               judge.rest.size(), preparing, stepping, judge.stretch, judge.crossings, judge.clearance)
        << '\n';
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
