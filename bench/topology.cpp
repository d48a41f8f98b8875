// Prints the seconds, iterations and compliance of one topology optimisation.
// Usage: bench_topology X Y Z RADIUS ITERATIONS. With Z = 0 it is the MBB beam; otherwise a cantilever that
// is loaded along its far lower edge.
#include <halation/topology.h>

#include <chrono>
#include <cstdio>
#include <string>

int main(int argc, char** argv) try {
    using namespace halation;
    if (argc != 6) return 2;
    DesignProblem problem{.size = {std::stod(argv[1]), std::stod(argv[2]), std::stod(argv[3])},
                          .cell = 1,
                          .radius = std::stod(argv[4]),
                          .iterations = std::stoi(argv[5])};
    const Vec3d half = problem.size / 2.0;
    const Box3d left{-half, half * Vec3d(-1, 1, 1)},
        far_edge{half * Vec3d(1, -1, -1), half * Vec3d(1, -1, 1)};
    problem.supports = {{left}}, problem.loads = {{far_edge, {0, -1, 0}}};
    if (half.z == 0) {
        problem.planar = true, problem.size.z = 1, problem.volume = 0.5;
        problem.supports = {{left, {true, false, false}}, {far_edge, {false, true, false}}};
        problem.loads[0].box = {left.max, left.max};
    }
    const auto start = std::chrono::steady_clock::now();
    const Design design = optimize(problem);
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    std::printf("%.4f %d %.4f\n", time.count(), design.iterations, design.compliance);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
