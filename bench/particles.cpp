// bench_particles SCENE STEPS THREADS times the steps of a scene's bodies. It prints the first body's points,
// the seconds to start and for all the steps, and its lowest and highest point at the end.
#include <halation/load.h>

#include <chrono>
#include <iostream>

#include "core/parallel.h"
#include "simulate/run.h"

int main(int argc, char** argv) try {
    using namespace halation;
    using Clock = std::chrono::steady_clock;
    if (argc != 4) return 2;
    const Scene scene = load(argv[1]);
    with_threads(std::stoi(argv[3]), [&] {
        const auto start = Clock::now();
        simulate::Run run(scene, 0);
        const auto started = Clock::now();
        for (int i = std::stoi(argv[2]); i > 0; --i) run.step();
        const std::chrono::duration<double> starting = started - start, stepping = Clock::now() - started;
        Box3d bounds;
        for (const Vec3f& point : run.states().at(0).points) bounds.add(run.world().origin + Vec3d(point));
        std::cout << run.states()[0].points.size() << ' ' << starting.count() << ' ' << stepping.count()
                  << ' ' << bounds.min.y << ' ' << bounds.max.y << '\n';
    });
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
