// Small files that ask for endless work.
#include <gmock/gmock.h>
#include <halation/error.h>

#include "support/scenes.h"

namespace halation {
namespace {

using testing::HasSubstr, testing::ThrowsMessage;

Scene stack_of(int count, const Material& material, double gap) {
    Scene scene = scene_of(square_mesh(), material);
    for (int i = 0; i < count; ++i) scene.nodes[0].copies.push_back(translation({0, 0, -gap * i}));
    return scene;
}

auto drawing(const Scene& scene, Renderer renderer, int size) {
    RenderOptions options = path_options(size, 1);
    options.renderer = renderer, options.fov = 1;
    return [&scene, options] { return linear(scene, options); };
}

TEST(Limits, TheRasterizerRefusesEndlessOverdrawButNotHiddenFaces) {
    EXPECT_THAT(drawing(stack_of(3000, {}, 0), Renderer::raster, 128),
                ThrowsMessage<Error>(HasSubstr("more than 2000 deep")));
    EXPECT_EQ(center_of(drawing(stack_of(3000, {}, 0.01), Renderer::raster, 128)()).a, 1);
}

TEST(Limits, ARayPassesThroughOnlySoManyFaces) {
    const Material haze = unlit(Vec3f(1), 1e-4f);
    for (const Renderer renderer : {Renderer::whitted, Renderer::path}) {
        EXPECT_THAT(drawing(stack_of(2100, haze, 0.01), renderer, 1),
                    ThrowsMessage<Error>(HasSubstr("more than 2000 deep")));
        EXPECT_NEAR(center_of(drawing(stack_of(1900, haze, 0.01), renderer, 1)()).a,
                    1 - std::pow(1 - 1e-4, 1900), 1e-3);
    }
}

TEST(Limits, RaysRefuseAPileOfFacesWhetherOrNotTheyAreCopies) {
    EXPECT_THAT(drawing(stack_of(200'000, {}, 0), Renderer::whitted, 1),
                ThrowsMessage<Error>(HasSubstr("piled up in one place")));
    Scene copies = stack_of(5000, {}, 0);
    copies.meshes[0].triangles.resize(2000, copies.meshes[0].triangles[0]);
    EXPECT_THAT(drawing(copies, Renderer::whitted, 1),
                ThrowsMessage<Error>(HasSubstr("piled up in one place")));
}

TEST(Limits, TexturesAreAddedUpBeforeAnyIsDecoded) {
    // Only the header of a grey TGA of 8192 x 8192 in runs, and room for those.
    std::vector<std::byte> bomb(18 + 8192 * 8192 / 64);
    bomb[2] = std::byte{11}, bomb[13] = bomb[15] = std::byte{32}, bomb[16] = std::byte{8};
    Scene scene;
    for (uint32_t i = 0; i < 9; ++i) {
        scene.images.push_back({"bomb", bomb});
        add_object(scene, square_mesh(), {.color_texture = Texture{.image = i}});
    }
    EXPECT_THAT(drawing(scene, Renderer::raster, 1),
                ThrowsMessage<Error>(HasSubstr("would expand to 3072 MiB")));
}

}  // namespace
}  // namespace halation
