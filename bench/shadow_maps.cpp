// Prints the shadow maps that halation draws for a model's own camera, so that a peer can draw the same ones.
// Each line has a map's width and height, and the columns of its matrix from the world to texels and depth.
#include <halation/halation.h>

#include <fmt/format.h>

#include "jobs/framing.h"
#include "jobs/picture.h"
#include "jobs/shadowing.h"

int main(int argc, char** argv) try {
    using namespace halation;
    if (argc != 4) throw std::invalid_argument("usage: bench_shadow_maps MODEL WIDTH HEIGHT");
    const Scene scene = load(argv[1]);
    const RenderOptions options{.size = {std::stoi(argv[2]), std::stoi(argv[3])}, .env = Sky::none};
    StagedScene staged;
    staged.check(scene);
    staged.update(scene, needs_of(scene, options, false));
    const Stage& stage = staged.stage;
    const Shadowing shadowing({fastest<Kernels>(), scene, options, {}}, stage, &staged.clusters(),
                              choose_views(scene, staged.pose, stage, options, {}).front(),
                              Shadowing::For::rasterizer);
    for (const ShadowMap& map : shadowing.shadows().maps()) {
        const Projector& to = map.projector;
        const Mat4d matrix =
            transpose(Mat4d(to.to_x, to.to_y, to.to_depth, to.to_w)) * translation(-stage.origin);
        fmt::print("{} {} {}\n", to.width, to.height, fmt::join(std::span(&matrix[0][0], 16), " "));
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
