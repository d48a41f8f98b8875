// bench_rigid SCENE SECONDS ASSET_ROOT: times a scene's rigid bodies, and says as JSON where they went.
#include <halation/load.h>
#include <halation/transform.h>

#include <fmt/format.h>

#include <chrono>
#include <map>

#include "simulate/rigid/convex.h"
#include "simulate/run.h"

namespace {

using namespace halation;
using namespace halation::simulate;

double seconds_for(const auto& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// For each body, the corners of the hulls of its meshes as they are drawn.
std::vector<std::vector<Vec3d>> corners_of(const World& world) {
    std::map<const Mesh*, std::vector<Vec3d>> hulls;
    std::vector<std::vector<Vec3d>> corners;
    for (const Matter& body : world.bodies) {
        corners.emplace_back();
        for (const auto& [mesh, to_space] : body.pieces) {
            if (!hulls.contains(mesh))
                hulls[mesh] =
                    rigid::hull_of(std::vector<Vec3d>(mesh->positions.begin(), mesh->positions.end())).points;
            for (const Vec3d& point : hulls[mesh]) corners.back().push_back(transform_point(to_space, point));
        }
    }
    return corners;
}

}  // namespace

int main(int count, char** arguments) try {
    if (count != 4) throw Error("usage: bench_rigid SCENE SECONDS ASSET_ROOT");
    const Scene scene = load(arguments[1], {.asset_root = arguments[3]});
    std::optional<Run> made;
    const double preparing = seconds_for([&] { made.emplace(scene, 0); });
    Run& run = made.value();
    const std::vector<State> first = run.states();
    const std::vector<std::vector<Vec3d>> corners = corners_of(run.world());
    double stepping = 0, last_moved = 0, drift = 0, lowest = 0, lowest_ever = INFINITY;
    while (double(run.ticks()) * tick < std::stod(arguments[2])) {
        stepping += seconds_for([&] { run.step(); });
        lowest = INFINITY;
        for (size_t i = 0; i < first.size(); ++i) {
            const State& state = run.states()[i];
            if (length(state.velocity) > 1e-3 || length(state.spin) > 1e-2)
                last_moved = double(run.ticks()) * tick;
            drift = std::max(drift, distance(state.center, first[i].center));
            const Vec4d height = transpose(state.motion)[1];
            for (const Vec3d& point : corners[i])
                lowest = std::min(lowest, dot(height, Vec4d(point, 1)) + run.world().origin.y);
        }
        lowest_ever = std::min(lowest_ever, lowest);
    }
    fmt::print(
        R"({{"bodies": {}, "preparing": {}, "stepping": {}, "last_moved": {}, "drift": {}, "lowest": {}, "lowest_ever": {}}})"
        "\n",
        first.size(), preparing, stepping, last_moved, drift, lowest, lowest_ever);
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
