// Prints the triangles in a model, and the milliseconds that halation takes to read it.
#include <halation/load.h>

#include <chrono>
#include <cstdio>

int main(int argc, char** argv) {
    if (argc != 2) return 2;
    const auto start = std::chrono::steady_clock::now();
    const halation::Scene scene = halation::load(argv[1]);
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    size_t triangles = 0;
    for (const halation::Mesh& mesh : scene.meshes) triangles += mesh.triangles.size();
    std::printf("%zu %f\n", triangles, time.count());
}
