// Times a field of 1,600 copies of a model with and without levels of detail, and prints a table.
#include <halation/halation.h>

#include <fmt/format.h>

#include "jobs/stopwatch.h"

namespace halation {
namespace {

constexpr int rows = 40;

// The model's meshes, scaled to fit squares of side 1 that stretch away down -Z.
Scene field_of(const std::filesystem::path& model) {
    Scene scene = load(model);
    Node field;
    Box3d bounds;
    for (const Mesh& mesh : scene.meshes) {
        field.meshes.push_back(uint32_t(field.meshes.size()));
        for (const Vec3f& position : mesh.positions) bounds.add(mesh.origin + Vec3d(position));
    }
    const Mat4d fit = scaling(Vec3d(1.25 / length(bounds.size()))) * translation(-bounds.center());
    for (int row = 0; row < rows; ++row) {
        for (int column = -rows / 2; column < rows / 2; ++column)
            field.copies.push_back(translation({column, 0, -row}) * fit);
    }
    scene.nodes = {field};
    scene.cameras.clear(), scene.lights.clear(), scene.skins.clear();
    return scene;
}

void print_table(const Scene& field) {
    fmt::print("| Renderer | `--lod` | First picture, ms | Next, ms |\n|---|---|---|---|\n");
    for (const Renderer renderer : {Renderer::raster, Renderer::whitted}) {
        for (const bool lod : {false, true}) {
            RenderOptions options;
            options.renderer = renderer;
            options.size = {1024, 512};
            options.eye = Vec3d(0, 2, 5), options.target = Vec3d(0, 0, -8), options.up = Axis::y;
            if (lod) options.lod = 1;
            LiveScene live(field);
            const auto time = [&] {
                Stopwatch stopwatch;
                (void)live.render({}, options);
                return stopwatch.lap();
            };
            const double first = time(), next = std::min({time(), time(), time()});
            fmt::print("| {} | {} | {:.0f} | {:.0f} |\n", renderer == Renderer::raster ? "raster" : "whitted",
                       lod ? "1" : "off", first, next);
        }
    }
}

}  // namespace
}  // namespace halation

int main(int argc, char** argv) try {
    if (argc != 2) throw std::invalid_argument("usage: bench_detail MODEL");
    halation::print_table(halation::field_of(argv[1]));
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
