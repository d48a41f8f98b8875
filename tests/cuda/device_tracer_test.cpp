// The device's program, run on the host, against the CPU's path tracer. They draw the same random numbers, so
// most of their paths are the same ones.
#include "cuda/device_tracer.h"

#include <gmock/gmock.h>

#include "host_processor.h"
#include "jobs/picture.h"
#include "support/scenes.h"

namespace halation {
namespace {

using testing::HasSubstr, testing::ThrowsMessage;

class OnDevice : public testing::Test {
protected:
    void start(Scene scene) {
        live.emplace(std::move(scene));
        auto owned = std::make_unique<HostProcessor>();
        processor = owned.get();
        Backstage::staged(*live).device = std::make_shared<DeviceTracer>(std::move(owned));
    }

    Frame draw(RenderOptions options, Device device = Device::cuda) {
        options.device = device;
        return live->render({}, options, Pixels::linear);
    }

    void expect_as_on_cpu(const RenderOptions& options, double share_alike = 0.9) {
        const Frame frame = draw(options);
        const LinearImage &found = frame.linear, expected = draw(options, Device::cpu).linear;
        EXPECT_GE(frame.device_rays, std::ssize(found.pixels) * options.spp);
        const Vec4d mean = mean_of(expected);
        const double brightness = mean.r + mean.g + mean.b;
        ASSERT_GT(brightness, 0);
        double alike = 0;
        for (size_t i = 0; i < found.pixels.size(); ++i)
            alike += largest_difference(found.pixels[i], expected.pixels[i]) <
                     0.01 * (brightness + expected.pixels[i].g);
        EXPECT_GT(alike / double(found.pixels.size()), share_alike);
        EXPECT_LT(largest_difference(mean_of(found), mean), 0.01 * brightness);
    }

    std::optional<LiveScene> live;
    HostProcessor* processor = nullptr;
};

RenderOptions busy_view(int spp = 4) {
    RenderOptions options = path_options(29, spp);
    options.eye = Vec3d(0.5, 1, 3.5), options.fov = 60, options.env = Sky::studio;
    return options;
}

Scene example(const std::string& name) {
    Scene scene = load(std::filesystem::path(HALATION_EXAMPLES) / (name + ".toml"));
    if (name != "patterns") return scene;
    for (Mesh& mesh : scene.meshes) mesh.field = nullptr;  // One is a difference.
    return scene;
}

RenderOptions example_view() {
    return {.renderer = Renderer::path, .size = {36, 24}, .exposure = 0.0, .spp = 2, .denoise = Denoise::off};
}

TEST_F(OnDevice, EveryKindOfMapLightAndAlphaLooksAsOnTheCpu) {
    start(busy_scene());
    expect_as_on_cpu(busy_view());
}

TEST_F(OnDevice, TheExamplesLookAsOnTheCpu) {
    for (const char* name : {"bokeh", "cornell", "heights", "maps", "menger", "metals", "patterns",
                             "primitives", "skybox", "spokes"}) {
        SCOPED_TRACE(name);
        start(example(name));
        expect_as_on_cpu(example_view());
    }
}

// A fibre is so thin that rounding soon parts two paths, so their means need more samples to agree.
TEST_F(OnDevice, HairLooksAsOnTheCpu) {
    start(example("hair"));
    RenderOptions options = example_view();
    options.spp = 48, options.adaptive = Switch::off;
    expect_as_on_cpu(options, 0.7);
}

TEST_F(OnDevice, EachOptionDoesWhatItDoesOnTheCpu) {
    start(busy_scene());
    const std::vector<std::pair<std::string, std::string>> flags{
        {"bounces", "0"},       {"light", "1"},
        {"filter", "gaussian"}, {"f-number", "0.5"},
        {"panorama", "true"},   {"wireframe", "over"},
        {"seed", "7"},          {"texture-filter", "anisotropic"}};
    for (const auto& [name, text] : flags) {
        SCOPED_TRACE(name);
        RenderOptions options = busy_view(2);
        options.size = {32, 16};
        if (name == "panorama") options.fov.reset();
        const auto all = describe_options();
        std::ranges::find(all, name, &OptionInfo::name)->set(options, text);
        expect_as_on_cpu(options);
    }
}

TEST_F(OnDevice, TheGroundTakesTheSameShadow) {
    start(scene_of(sphere_mesh(2), lambert(Vec3f(0.5))));
    RenderOptions options = busy_view();
    const double bare = mean_of(draw(options).linear).a;
    options.ground = true;
    EXPECT_GT(mean_of(draw(options).linear).a, bare + 0.01);
    expect_as_on_cpu(options);
}

TEST_F(OnDevice, CoincidentFacesAreSettledAsOnTheCpu) {
    Random random(3);
    const Mat4d turned = rotation({0, 1, 0}, std::numbers::pi);
    Material one_sided = unlit({0, 0, 1});
    one_sided.double_sided = false;
    Scene scene = scene_of(square_mesh(), unlit({1, 0, 0}), turned);
    add_object(scene, square_mesh(), unlit({0, 1, 0}));
    add_object(scene, square_mesh(), unlit({0, 0, 1}, 0.25f), turned);
    add_object(scene, square_mesh(), one_sided, translation({0, 0, 0.1}) * turned);
    start(scene);
    for (int i = 0; i < 5; ++i) {
        RenderOptions options = path_options(8, 4);
        options.eye = Vec3d(0, 0, 2) + random.point(1), options.fov = 10;
        EXPECT_LT(largest_difference(mean_of(draw(options).linear), Vec4d(0, 0.75, 0.25, 1)), 1e-4);
    }
}

TEST_F(OnDevice, NeitherThreadsNorTheScheduleChangeAPicture) {
    start(busy_scene());
    RenderOptions options = busy_view(18);
    options.size = {17, 9}, options.threads = 1;
    const LinearImage alone = draw(options).linear;
    options.threads = 3;
    EXPECT_EQ(largest_difference(draw(options).linear, alone), 0);
    processor->as_megakernel = true;
    EXPECT_LT(largest_difference(draw(options).linear, alone), 1e-3);
}

TEST_F(OnDevice, ASequenceUploadsOnlyWhatChanges) {
    Random random(4);
    Scene scene = scene_of(sphere_mesh(4), {});
    scene.materials[0].color_texture = add_texture(scene, random.image(512, 512));
    const uint32_t moon = add_object(scene, sphere_mesh(1), lambert({1, 0, 0}), translation({1.5, 0, 0}));
    start(scene);
    RenderOptions options = busy_view(1);
    (void)draw(options);
    const size_t first = processor->ever_allocated;

    options.eye = Vec3d(2, 1, 3), options.env_rotation = 40;
    expect_as_on_cpu(options);
    EXPECT_LT(processor->ever_allocated - first, first / 100);

    for (const double y : {0.3, 0.6, 0.9}) {
        live->set_transform(moon, translation({1.5, y, 0}));
        expect_as_on_cpu(options);
    }
    EXPECT_LT(processor->ever_allocated - first, 512 * 512 * 4);
    EXPECT_LT(processor->in_use, first + first / 100);
}

// AddressSanitizer would report a pointer that still led to the stage.
TEST(DeviceTracer, NeedsNothingOfTheHostOnceLoaded) {
    for (const char* name : {"hair", "maps", "metals", "patterns"}) {
        DeviceTracer device(std::make_unique<HostProcessor>());
        {
            const Scene scene = example(name);
            const Pose pose = rest_pose(scene);
            std::vector<std::string> warnings;
            const Stage stage = prepare(scene, pose, Environment::studio(), Glass::traced, warnings);
            const Tracer tracer(stage, Accel::bvh, fastest<Kernels>().make_bvh, nullptr,
                                std::vector<uint8_t>(stage.instances.size(), 1));
            const Emitters emitters(stage);
            const double size = length(stage.bounds.size());
            const View view{.camera_to_stage = look_at(Vec3d(0, size, size), Vec3d(0), {0, 1, 0}),
                            .half_height = 0.1,
                            .far = 4 * size,
                            .width = 32,
                            .height = 32};
            device.load(
                {.stage = stage, .tracer = tracer, .view = view, .paths = {.lights = emitters.data()}});
        }
        std::vector<PixelSums> picture(1024);
        EXPECT_EQ(device.trace_paths(std::array{TileTask{{0, 0, 32, 32}, 0, 1}}, picture.data()), 0);
        EXPECT_GT(std::ranges::count_if(picture, [](const PixelSums& sums) { return sums.light.g > 0; }), 10)
            << name;
    }
}

TEST_F(OnDevice, WhatItLacksIsRefusedByName) {
    start(example("fog"));
    EXPECT_THAT([&] { (void)draw(example_view()); }, ThrowsMessage<Error>(HasSubstr("media")));
    start(example("csg"));
    EXPECT_THAT([&] { (void)draw(example_view()); }, ThrowsMessage<Error>(HasSubstr("unions")));
    EXPECT_THAT([] { (void)render(busy_scene(), {.device = Device::cuda}); },
                ThrowsMessage<std::invalid_argument>(HasSubstr("needs renderer path")));
}

TEST_F(OnDevice, ItGoesOnAfterAFailure) {
    Scene scene = scene_of(square_mesh(), unlit(Vec3f(1), 1e-4f));
    for (int i = 0; i < 2100; ++i) scene.nodes[0].copies.push_back(translation({0, 0, -0.01 * i}));
    start(scene);
    RenderOptions options = path_options(1, 1);
    options.fov = 1;
    options.bounces = 0;
    for (const size_t capacity : {1'000, 400'000}) {
        processor->capacity = capacity;
        EXPECT_THAT([&] { (void)draw(options); }, ThrowsMessage<Error>(HasSubstr("memory")));
    }
    processor->capacity = SIZE_MAX;
    EXPECT_THAT([&] { (void)draw(options); }, ThrowsMessage<Error>(HasSubstr("more than 2000 deep")));
    options.eye = Vec3d(0, 0, -5.005), options.target = Vec3d(0, 0, -30);
    EXPECT_NEAR(center_of(draw(options).linear).a, 1 - std::pow(1 - 1e-4, 1599), 1e-3);
}

TEST_F(OnDevice, ItsShardsAreMergedWithoutIt) {
    const Scratch scratch;
    start(busy_scene());
    RenderOptions options = busy_view(32);
    options.size = {8, 8}, options.device = Device::cuda;
    const auto shard = [&](std::optional<int> index) {
        return Shot{.shards = SampleShards{scratch / "still", 2, index}};
    };
    for (const int index : {1, 2}) (void)live->render(shard(index), options, Pixels::linear);
    const Frame merged = LiveScene(busy_scene()).render(shard({}), options, Pixels::linear);
    EXPECT_LT(largest_difference(merged.linear, draw(options).linear), 1e-4);
}

TEST(Gpu, DrawsWhatTheCpuDoesOrSaysWhyNot) {
    const Scene scene = busy_scene();
    RenderOptions options = busy_view(16);
    const Vec4d expected = mean_of(linear(scene, options));
    options.device = Device::cuda;
    try {
        EXPECT_LT(largest_difference(mean_of(linear(scene, options)), expected), 0.01);
    } catch (const Error& error) {
#ifdef HALATION_CUDA
        EXPECT_THAT(error.what(), HasSubstr("found no GPU"));
#else
        EXPECT_THAT(error.what(), HasSubstr("-DHALATION_CUDA=ON"));
#endif
    }
}

}  // namespace
}  // namespace halation
