// bench_steps SCENE TICKS times the ticks of a scene's bodies. It prints JSON: the seconds that they took,
// and where the first body's points or smoke are at the end.
#include <halation/load.h>

#include <fmt/format.h>

#include <chrono>
#include <iostream>

#include "simulate/fluid/blocks.h"
#include "simulate/run.h"

namespace {

using namespace halation;

std::string json_of(const Vec3d& v) { return fmt::format("[{}, {}, {}]", v.x, v.y, v.z); }

// The `amount` counts points, or cells of smoke by their density.
void print(const simulate::State& state, const Vec3d& origin, double seconds) {
    using namespace simulate::fluid;
    constexpr float plain_to_see = 0.1f;
    double amount = 0;
    Vec3d moment(0), momentum(0);
    Box3d bounds;
    const auto add = [&](const Vec3f& point, double weight) {
        amount += weight, moment += (origin + Vec3d(point)) * weight;
        if (weight > plain_to_see) bounds.add(origin + Vec3d(point));
    };
    for (const Vec3f& point : state.points) add(point, 1);
    for (const Vec3f& velocity : state.velocities) momentum += Vec3d(velocity);
    const simulate::Haze& haze = state.haze;
    for (size_t i = 0; i < haze.values.size(); ++i) {
        const Int3 cell = haze.places[i / cells_in_block] * block_side + cell_of(int(i % cells_in_block));
        add(haze.origin + (Vec3f(cell) + 0.5f) * haze.cell, haze.values[i]);
    }
    fmt::print(R"({{"seconds": {}, "amount": {}, "center": {}, "velocity": {}, "low": {}, "high": {}}})"
               "\n",
               seconds, amount, json_of(moment / amount), json_of(momentum / amount), json_of(bounds.min),
               json_of(bounds.max));
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 3) return 2;
    const Scene scene = load(argv[1]);
    simulate::Run run(scene, 0);
    const auto start = std::chrono::steady_clock::now();
    for (int i = std::stoi(argv[2]); i > 0; --i) run.step();
    const std::chrono::duration<double> stepping = std::chrono::steady_clock::now() - start;
    print(run.states().at(0), run.world().origin, stepping.count());
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
