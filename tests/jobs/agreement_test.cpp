// What must not depend on the machine.
#include <cstring>

#include "jobs/picture.h"
#include "support/scenes.h"

namespace halation {
namespace {

RenderOptions busy_options(Antialiasing aa) {
    RenderOptions options;
    options.size = {300, 203};
    options.eye = Vec3d(0.5, 1, 3.5);
    options.target = Vec3d(0);
    options.fov = 60;
    options.aa = aa;
    return options;
}

TEST(Agreement, OneTwoAndFiveThreadsGiveTheSameBits) {
    const Scene scene = busy_scene();
    for (const Antialiasing aa : {Antialiasing::none, Antialiasing::msaa}) {
        RenderOptions options = busy_options(aa);
        options.threads = 1;
        const Frame alone = render(scene, options, Pixels::both);
        ASSERT_GT(mean_of(alone.linear).a, 0.5);
        for (const int threads : {2, 5}) {
            options.threads = threads;
            options.repeat = 2;
            const Frame frame = render(scene, options, Pixels::both);
            EXPECT_TRUE(frame.color.pixels == alone.color.pixels) << threads;
            EXPECT_TRUE(std::ranges::equal(std::as_bytes(std::span(frame.linear.pixels)),
                                           std::as_bytes(std::span(alone.linear.pixels))))
                << threads;
        }
    }
}

TEST(Agreement, EachInstructionSetAgreesWithScalarCode) {
    const auto sets = instruction_sets<Kernels>();
    if (sets.back().name != "scalar") GTEST_SKIP() << "this build has one instruction set";
    const Scene scene = busy_scene();
    for (const Antialiasing aa : {Antialiasing::none, Antialiasing::msaa}) {
        RenderOptions options = busy_options(aa);
        options.background = Background::env;
        const Frame scalar =
            render({*sets.back().kernels, scene, options, {}}, Environment::studio(), Pixels::both);
        for (const InstructionSet<Kernels>& set : sets.first(sets.size() - 1)) {
            const Frame frame =
                render({*set.kernels, scene, options, {}}, Environment::studio(), Pixels::both);
            int differing = 0;
            for (size_t i = 0; i < frame.color.pixels.size(); ++i) {
                const Rgba8 a = frame.color.pixels[i], b = scalar.color.pixels[i];
                if (largest_difference(Vec4f(a.r, a.g, a.b, a.a), Vec4f(b.r, b.g, b.b, b.a)) > 1) ++differing;
            }
            EXPECT_LE(differing, 3) << set.name;  // Of 60,900: a masked sample may sit right on its cutoff.
            EXPECT_LT(largest_difference(mean_of(frame.linear), mean_of(scalar.linear)), 1e-4) << set.name;
        }
    }
}

TEST(Agreement, RayTracersGiveTheSameBitsAtAnyThreadCount) {
    const Scene scene = busy_scene();
    for (const Renderer renderer : {Renderer::whitted, Renderer::path}) {
        RenderOptions options = busy_options(Antialiasing::msaa);
        options.size = {45, 30};
        options.renderer = renderer;
        options.spp = 20;
        options.denoise = Denoise::builtin;
        options.threads = 1;
        const LinearImage alone = linear(scene, options);
        for (const int threads : {2, 5}) {
            options.threads = threads;
            EXPECT_EQ(largest_difference(linear(scene, options), alone), 0) << threads;
        }
    }
}

TEST(Agreement, EachInstructionSetAndAcceleratorTracesTheSamePicture) {
    const Scene scene = busy_scene();
    RenderOptions options = path_options(24, 32);
    options.eye = Vec3d(0.5, 1, 3.5);
    const auto mean_with = [&](const InstructionSet<Kernels>& set) {
        return mean_of(
            render({*set.kernels, scene, options, {}}, Environment::studio(), Pixels::linear).linear);
    };
    const Vec4d expected = mean_with(instruction_sets<Kernels>().front());
    for (const InstructionSet<Kernels>& set : instruction_sets<Kernels>())
        EXPECT_LT(largest_difference(mean_with(set), expected), 0.01) << set.name;
    for (const Accel accel :
         {Accel::bvh, Accel::bvh_median, Accel::kd, Accel::bsp, Accel::octree, Accel::grid}) {
        options.accel = accel;
        EXPECT_LT(largest_difference(mean_with(instruction_sets<Kernels>().front()), expected), 0.01)
            << int(accel);
    }
}

TEST(Agreement, RayCastingAndRasterizingGiveTheSamePicture) {
    Scene scene = busy_scene();
    // Random maps would show each small difference in how the two filter them.
    scene.images.clear();
    for (Material& material : scene.materials) material.transmission = 0;  // Casting would not go through it.
    for (int i = 0; i < 2; ++i) add_texture(scene, image_of(2, {{150, 120, 240, 255}, {110, 140, 230, 90}}));
    for (const Antialiasing aa : {Antialiasing::none, Antialiasing::msaa}) {
        RenderOptions options = busy_options(aa);
        options.background = Background::env, options.shadows = Switch::off;
        const LinearImage rasterized = linear(scene, options);
        options.renderer = Renderer::whitted;
        options.bounces = 0;
        const LinearImage cast = linear(scene, options);
        int differing = 0;
        for (size_t i = 0; i < cast.pixels.size(); ++i)
            differing += largest_difference(cast.pixels[i], rasterized.pixels[i]) > 0.02 ? 1 : 0;
        EXPECT_LT(differing, 600) << int(aa);  // Of 60,900: at silhouettes and the edges of masks.
        EXPECT_LT(largest_difference(mean_of(cast), mean_of(rasterized)), 1e-3);
    }
}

TEST(Agreement, ATinyOrDistantModelLooksTheSame) {
    RenderOptions options;
    options.size = {100, 100};
    const LinearImage plain = linear(scene_of(sphere_mesh(2), {}), options);
    for (const Mat4d& placement :
         {scaling(Vec3d(0x1p-20)), scaling(Vec3d(0x1p20)), translation({5e5, 4.5e6, 128})}) {
        EXPECT_LT(largest_difference(linear(scene_of(sphere_mesh(2), {}, placement), options), plain), 1e-3);
    }
}

}  // namespace
}  // namespace halation
