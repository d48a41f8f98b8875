// bench_mesher THREADS SIDE (grid FILE | formula TEXT)
// Meshes SIDE^3 floats, or a formula, between -1 and 1. Prints milliseconds, triangles, area and volume.
#include <halation/mesher.h>

#include <fmt/core.h>

#include <chrono>
#include <fstream>
#include <string>

#include "core/parallel.h"

using namespace halation;

int main(int count, char** arguments) {
    if (count != 5) return 2;
    const int side = std::stoi(arguments[2]);
    const bool is_grid = std::string(arguments[3]) == "grid";
    std::vector<float> values(is_grid ? size_t(side) * side * side : 0);
    if (is_grid &&
        !std::ifstream(arguments[4], std::ios::binary)
             .read(reinterpret_cast<char*>(values.data()), std::streamsize(values.size() * sizeof(float))))
        return 1;

    Mesh mesh;
    const auto start = std::chrono::steady_clock::now();
    with_threads(std::stoi(arguments[1]), [&] {
        mesh =
            is_grid
                ? mesh_grid({values, {side, side, side}, Vec3d(-1), Vec3d(2.0 / (side - 1))})
                : std::move(mesh_field({shape::Formula{arguments[4], {Vec3d(-1), Vec3d(1)}}}, {side - 1})[0]);
    });
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;

    double area = 0, volume = 0;
    for (const Triangle& triangle : mesh.triangles) {
        const Vec3d a = mesh.positions[triangle[0]], b = mesh.positions[triangle[1]],
                    c = mesh.positions[triangle[2]];
        area += length(cross(b - a, c - a)) / 2;
        volume += dot(a, cross(b, c)) / 6;
    }
    fmt::print("{} {} {} {}\n", time.count(), mesh.triangles.size(), area, volume);
}
