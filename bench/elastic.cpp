// Simulates a scene file's elastic bodies. Prints their nodes, the seconds that setting up and stepping took,
// and the height of the first one's centre at the end. Usage: bench_elastic SCENE SECONDS.
#include <halation/load.h>

#include <chrono>
#include <cstdio>
#include <string>

#include "simulate/run.h"

int main(int argc, char** argv) try {
    using namespace halation;
    using Clock = std::chrono::steady_clock;
    if (argc != 3) return 2;
    const Scene scene = load(argv[1]);
    const auto start = Clock::now();
    simulate::Run run(scene, 0);
    const auto ready = Clock::now();
    while (double(run.ticks()) * simulate::tick < std::stod(argv[2])) run.step();
    const std::chrono::duration<double> setting_up = ready - start, stepping = Clock::now() - ready;
    size_t nodes = 0;
    for (const simulate::State& state : run.states()) nodes += state.points.size();
    std::printf("%zu %.4f %.4f %.6f\n", nodes, setting_up.count(), stepping.count(),
                run.world().origin.y + run.states().at(0).center.y);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
