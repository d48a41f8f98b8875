// unwrap MODEL RESOLUTION PADDING OUT: prints the milliseconds that unwrapping takes and the number of
// charts, and writes each triangle corner's position and UV as five floats.
#include <halation/atlas.h>
#include <halation/load.h>

#include <chrono>
#include <cstdio>

#include "core/files.h"

int main(int argc, char** argv) {
    using namespace halation;
    if (argc != 5) return 2;
    const Scene scene = load(argv[1]);
    std::vector<AtlasInput> inputs;
    inputs.reserve(scene.meshes.size());
    for (const Mesh& mesh : scene.meshes) inputs.push_back({&mesh});

    const auto start = std::chrono::steady_clock::now();
    const Atlas atlas = unwrap(inputs, {.resolution = std::stoi(argv[2]), .padding = std::stoi(argv[3])});
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    std::printf("%f %u\n", time.count(), atlas.chart_count);

    std::vector<std::pair<Vec3f, Vec2f>> corners;
    for (const auto& [mesh, sources, charts] : atlas.meshes) {
        for (const Triangle& triangle : mesh.triangles) {
            for (const uint32_t v : triangle) corners.emplace_back(mesh.positions[v], mesh.uv_sets[0][v]);
        }
    }
    write_file(argv[4], std::as_bytes(std::span(corners)));
}
