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
    const auto sets = instruction_sets();
    if (sets.back().name != "scalar") GTEST_SKIP() << "this build has one instruction set";
    const Scene scene = busy_scene();
    for (const Antialiasing aa : {Antialiasing::none, Antialiasing::msaa}) {
        RenderOptions options = busy_options(aa);
        options.background = Background::env;
        const Frame scalar = render_with(*sets.back().kernels, scene, options, Pixels::both);
        for (const InstructionSet& set : sets.first(sets.size() - 1)) {
            const Frame frame = render_with(*set.kernels, scene, options, Pixels::both);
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

TEST(Agreement, ATinyOrDistantModelLooksTheSame) {
    RenderOptions options;
    options.size = {100, 100};
    const LinearImage plain = linear(scene_of(sphere_mesh(2), {}), options);
    for (const Mat4d& placement :
         {scaling(Vec3d(0x1p-20)), scaling(Vec3d(0x1p20)), translation({5e5, 4.5e6, 128})}) {
        EXPECT_LT(largest_difference(linear(scene_of(sphere_mesh(2), {}, placement), options), plain), 1e-3);
    }
}

TEST(Agreement, EachOddTwinLooksLikeItsCleanFile) {
    const auto corpus = corpus_folder();
    if (!corpus) GTEST_SKIP() << "HALATION_CORPUS is not set";
    RenderOptions options;
    options.size = {128, 128};
    for (const std::string twin :
         {"obj_concave_ngon", "obj_bom_crlf_wrap", "mtl_windows_paths", "mtl_tr_one", "obj_far_origin",
          "obj_tiny_scale", "obj_double_faces", "gltf_mirrored_node"}) {
        const std::string extension = twin.starts_with("gltf") ? ".gltf" : ".obj";
        const auto picture = [&](const std::string& name) {
            return linear(load(*corpus / "../twins" / twin / (name + extension)), options);
        };
        EXPECT_LT(largest_difference(picture("odd"), picture("clean")), 0.01) << twin;
    }
}

}  // namespace
}  // namespace halation
