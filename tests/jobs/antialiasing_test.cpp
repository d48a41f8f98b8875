// Each way to antialias, the painter's algorithm, and surfaces that blend as they cross.
#include <gmock/gmock.h>

#include "jobs/sequence.h"
#include "support/scenes.h"

namespace halation {
namespace {

using enum Antialiasing;
using testing::HasSubstr;

constexpr std::array both_renderers{Renderer::raster, Renderer::whitted};

RenderOptions options_for(int size, Antialiasing aa, std::optional<int> samples = {},
                          Renderer renderer = Renderer::raster) {
    RenderOptions options = plain_options(size);
    options.renderer = renderer, options.shadows = Switch::off, options.ortho = true;
    options.aa = aa, options.aa_samples = samples;
    return options;
}

// Each pixel is the mean of 12 x 12 of a larger picture, which has no antialiasing.
LinearImage supersampled(const Scene& scene, RenderOptions options) {
    constexpr int times = 12;
    LinearImage small(options.size.width, options.size.height);
    options.size = {small.width * times, small.height * times};
    options.aa = none, options.aa_samples.reset();
    const LinearImage large = linear(scene, options);
    for (int y = 0; y < large.height; ++y) {
        for (int x = 0; x < large.width; ++x)
            small.at(x / times, y / times) += large.at(x, y) / float(times * times);
    }
    return small;
}

double rms_error(const LinearImage& image, const LinearImage& truth) {
    double sum = 0;
    for (size_t i = 0; i < image.pixels.size(); ++i)
        sum += std::pow(distance(image.pixels[i], truth.pixels.at(i)), 2);
    return std::sqrt(sum / double(image.pixels.size()));
}

Mat4d placed(const Vec3d& position, double angle, const Vec2d& half_size) {
    return translation(position) * rotation({0, 0, 1}, angle) * scaling({half_size, 1});
}

// Lit and unlit, at all angles, with gaps between them.
Scene scattered_cards() {
    Random random(2);
    Scene scene;
    for (int i = 0; i < 8; ++i) {
        const Mat4d place = placed({Vec2d(random.point(0.7)), -0.1 * i}, 0.1 + 0.19 * i, {0.5, 0.15});
        add_object(scene, square_mesh(), i % 2 ? unlit(random.color()) : lambert(random.color()), place);
    }
    add_light(scene, {.kind = LightKind::sun, .intensity = 3}, {0, 0, 1});
    return scene;
}

std::vector<Frame> linear_frames_of(Scene scene, const RenderOptions& options) {
    LiveScene live(std::move(scene));
    std::vector<Frame> frames;
    render_frames(live, options, Pixels::linear,
                  [&](size_t /*number*/, Frame frame) { frames.push_back(std::move(frame)); });
    return frames;
}

void add_slide(Scene& scene, uint32_t node, const Vec3d& from, const Vec3d& to) {
    scene.animations.resize(1);
    scene.animations[0].tracks.push_back({.index = node,
                                          .property = "translation",
                                          .times = {0, 1},
                                          .values = {from.x, from.y, from.z, to.x, to.y, to.z}});
}

TEST(Antialiasing, TheErrorFallsWithMoreSamples) {
    const Scene scene = scattered_cards();
    const LinearImage truth = supersampled(scene, options_for(37, none));
    for (const Renderer renderer : both_renderers) {
        const auto error = [&](Antialiasing aa, int samples) {
            return rms_error(linear(scene, options_for(37, aa, samples, renderer)), truth);
        };
        // Along edges, evenly spread samples err as N^-3/4. Random ones would as N^-1/2.
        const double jagged = error(none, 1);
        for (const int samples : {2, 4, 8})
            EXPECT_LT(error(msaa, samples), jagged * std::pow(samples, -0.55)) << samples;
        for (const int samples : {4, 11, 16, 48})
            EXPECT_LT(error(ssaa, samples), jagged * std::pow(samples, -0.65)) << samples;
        EXPECT_LT(error(taa, 8), jagged * std::pow(8, -0.65));
        EXPECT_LT(error(fxaa, 1), jagged * 0.7);
    }
}

TEST(Antialiasing, SamplesLieWhereVulkanPutsThem) {
    const std::vector<std::vector<Vec2d>> patterns{
        {{0.75, 0.75}, {0.25, 0.25}},
        {{0.375, 0.125}, {0.875, 0.375}, {0.125, 0.625}, {0.625, 0.875}},
        {{0.5625, 0.3125},
         {0.4375, 0.6875},
         {0.8125, 0.5625},
         {0.3125, 0.1875},
         {0.1875, 0.8125},
         {0.0625, 0.4375},
         {0.6875, 0.9375},
         {0.9375, 0.0625}}};
    for (const std::vector<Vec2d>& pattern : patterns) {
        Scene specks;
        for (const Vec2d& at : pattern)
            add_object(specks, square_mesh(), unlit(Vec3f(1)),
                       placed({2 * at.x - 1, 1 - 2 * at.y, 0}, 0, Vec2d(0.03)));
        for (const Renderer renderer : both_renderers) {
            for (const Antialiasing aa : {msaa, ssaa})
                EXPECT_EQ(linear(specks, options_for(1, aa, pattern.size(), renderer)).pixels[0], Vec4f(1))
                    << pattern.size();
        }
    }
}

TEST(Antialiasing, SupersamplingFiltersTexturesOverASampleRatherThanAPixel) {
    Scene scene = scene_of(square_mesh(), unlit(Vec3f(1)), placed({0, 0, 0}, 0.3, Vec2d(1.5)));
    scene.materials[0].color_texture = add_texture(scene, Random(3).image(64, 64));
    const LinearImage truth = supersampled(scene, options_for(16, none));
    for (const Renderer renderer : both_renderers) {
        EXPECT_LT(rms_error(linear(scene, options_for(16, ssaa, 64, renderer)), truth),
                  0.1 * rms_error(linear(scene, options_for(16, msaa, 8, renderer)), truth));
    }
}

TEST(Antialiasing, LinesKeepTheirWidth) {
    Mesh line;
    line.positions = {{-2, -0.74f, 0}, {2, 0.74f, 0}};
    line.lines = {{0, 1}};
    for (const Antialiasing aa : {msaa, ssaa, fxaa, taa}) {
        RenderOptions options = options_for(30, aa);
        options.line_width = 3;
        EXPECT_NEAR(mean_of(linear(scene_of(line, unlit(Vec3f(1))), options)).a * 30, 3 * std::hypot(1, 0.37),
                    0.05)
            << int(aa);
    }
}

TEST(Antialiasing, UnlitColoursTheBackgroundAndLayersComeBackExactly) {
    const Vec3f color(0.2158605f, 1, 0.0144438f);  // sRGB 128, 255, 32.
    const Scene scene = scene_of(square_mesh(), unlit(color), placed({0, 0, 0}, 0.3, Vec2d(0.5)));
    for (const Renderer renderer : both_renderers) {
        const auto frame_with = [&](Antialiasing aa, int samples) {
            RenderOptions options = options_for(21, aa, samples, renderer);
            options.tonemap = Tonemap::aces, options.exposure = 2.0,
            options.background = Rgba8{7, 99, 201, 255};
            options.layers = {"position"};
            return render(scene, options, Pixels::both);
        };
        const Frame plain = frame_with(none, 1);
        for (const auto& [aa, samples] : {std::pair(msaa, 2), {msaa, 8}, {ssaa, 7}, {fxaa, 1}, {taa, 5}}) {
            const Frame frame = frame_with(aa, samples);
            EXPECT_EQ(frame.spp, samples);
            EXPECT_FALSE(frame.blank);
            EXPECT_EQ(frame.color.at(10, 10), (Rgba8{128, 255, 32, 255}));
            EXPECT_EQ(frame.color.at(1, 1), (Rgba8{7, 99, 201, 255}));
            EXPECT_LT(largest_difference(frame.linear.at(10, 10), Vec4f(color, 1)), 2e-7);
            EXPECT_TRUE(frame.layers[0].values == plain.layers[0].values) << int(aa);
        }
    }
}

TEST(Antialiasing, FxaaRebuildsALongEdgeOnNothingWhateverItsColour) {
    for (const double angle : {0.08, 1.5, 3.0, -1.5}) {
        const Mat4d half_plane = rotation({0, 0, 1}, angle) * placed({0, -3, 0}, 0, Vec2d(3));
        const LinearImage truth =
            linear(scene_of(square_mesh(), unlit(Vec3f(1)), half_plane), options_for(40, ssaa, 32));
        for (const float brightness : {0.f, 1e-4f, 500.f}) {
            Material glowing = lambert(Vec3f(0));
            glowing.emission = Vec3f(brightness);
            const LinearImage image =
                linear(scene_of(square_mesh(), glowing, half_plane), options_for(40, fxaa));
            double worst = 0, off_colour = 0;
            for (int y = 14; y < 26; ++y) {
                for (int x = 14; x < 26; ++x) {
                    worst = std::max<double>(worst, std::abs(image.at(x, y).a - truth.at(x, y).a));
                    off_colour = std::max<double>(off_colour,
                                                  std::abs(image.at(x, y).g - brightness * image.at(x, y).a));
                }
            }
            EXPECT_LT(worst, 0.13) << angle << " " << brightness;  // Without it, a half.
            EXPECT_LE(off_colour, 1e-5 * brightness);
        }
    }
}

TEST(Antialiasing, InstructionSetsAgree) {
    const Scene scene = scattered_cards();
    RenderOptions sorted = options_for(37, msaa, 8);
    sorted.visibility = Visibility::painter;
    for (const RenderOptions& options : {sorted, options_for(37, fxaa), options_for(37, ssaa, 3)}) {
        const LinearImage usual = linear(scene, options);
        for (const InstructionSet<Kernels>& set : instruction_sets<Kernels>()) {
            const Frame frame = render({*set.kernels, scene, options, {}}, Environment(), Pixels::linear);
            EXPECT_LT(largest_difference(frame.linear, usual), 3e-3) << set.name << int(options.aa);
        }
    }
}

TEST(Antialiasing, SupersamplingFindsTheCentroidsOfDiscs8PixelsWideWithinATwentiethOfAPixel) {
    constexpr int across = 6, cell = 12, size = across * cell, corners = 64;
    Mesh disc;
    for (uint32_t i = 0; i < corners; ++i) {
        disc.positions.emplace_back(rotation({0, 0, 1}, 2 * std::numbers::pi * i / corners)[0]);
        if (i > 1) disc.triangles.push_back({0, i - 1, i});
    }
    Random random(4);
    Scene scene;
    std::vector<Vec2d> centres;
    for (int i = 0; i < across * across; ++i) {
        centres.push_back((Vec2d(i % across, i / across) + 0.5) * double(cell) + Vec2d(random.point(0.5)));
        const Vec2d at = centres.back() * (2.0 / size) - 1.0;
        add_object(scene, disc, unlit(Vec3f(1)), placed({at.x, -at.y, 0}, 0, Vec2d(8.0 / size)));
    }
    for (const Renderer renderer : both_renderers) {
        for (const auto& [aa, samples] : {std::pair(msaa, 8), {ssaa, 16}}) {
            const LinearImage image = linear(scene, options_for(size, aa, samples, renderer));
            std::vector<Vec3d> moments(centres.size(), Vec3d(0));
            for (int y = 0; y < size; ++y) {
                for (int x = 0; x < size; ++x)
                    moments[y / cell * across + x / cell] +=
                        Vec3d(x + 0.5, y + 0.5, 1) * double(image.at(x, y).a);
            }
            double worst = 0;
            for (size_t i = 0; i < centres.size(); ++i)
                worst = std::max(worst, distance(Vec2d(moments[i]) / moments[i].z, centres[i]));
            EXPECT_LT(worst, aa == ssaa ? 0.05 : 0.06) << samples;
        }
    }
}

TEST(Antialiasing, StoppedSupersamplingKeepsItsWholePasses) {
    for (const Renderer renderer : both_renderers) {
        const Frame frame =
            render(scene_of(square_mesh(), unlit(Vec3f(1))), options_for(5, ssaa, 16, renderer),
                   Pixels::linear, [](const Progress& progress) { return progress.done < 0.25; });
        EXPECT_TRUE(frame.stopped);
        EXPECT_EQ(frame.spp, 4);
        EXPECT_EQ(center_of(frame.linear), Vec4f(1));
        EXPECT_THAT(frame.warnings, testing::ElementsAre(HasSubstr("with 4 samples")));
    }
}

TEST(Antialiasing, WhatCannotBeDoneIsRefused) {
    const auto refused = [](const RenderOptions& options, const char* cause) {
        EXPECT_THAT([&] { check(options); }, testing::ThrowsMessage<std::invalid_argument>(HasSubstr(cause)));
    };
    refused({.aa_samples = 16}, "aa msaa takes 2, 4 or 8");
    refused({.aa = none, .aa_samples = 4}, "aa none takes one sample");
    refused({.aa = fxaa, .aa_samples = 4}, "aa fxaa takes one sample");
    refused({.aa = taa, .aa_samples = 1}, "2 samples or more");
    refused({.aa = ssaa, .aa_samples = 0}, "from 1 to 256");
    refused({.renderer = Renderer::whitted, .visibility = Visibility::painter}, "visibility painter");

    Scene scene = scattered_cards();
    scene.settings = {{"aa-samples", "32"}, {"aa", "ssaa"}};
    EXPECT_EQ(render(scene, {.size = {2, 2}}).spp, 32);
    EXPECT_EQ(render(scene, {.size = {2, 2}, .aa = none}).spp, 1);
    const Shot through_a_lens{.camera = Camera{.size = {2, 2}, .distortion = {0.1}}};
    EXPECT_THROW((void)LiveScene(scene).render(through_a_lens, {.visibility = Visibility::painter}),
                 std::invalid_argument);
}

TEST(Taa, FollowsNodesVerticesAndTheCamera) {
    for (const std::string_view mover : {"node", "vertices", "camera", "nothing"}) {
        Scene scene = scattered_cards();
        const Vec3d way(0.8, 0.33, 0);
        const auto camera = uint32_t(scene.nodes.size());
        scene.nodes.push_back({"camera", std::nullopt, translation({0, 0, 3})});
        scene.cameras.push_back({.node = camera, .fov = 40});
        add_slide(scene, camera, Vec3d(0, 0, 3), Vec3d(0, 0, 3) + (mover == "camera" ? way : Vec3d(0)));
        for (uint32_t i = 0; i < scene.meshes.size(); ++i) {
            const Mat4d& transform = scene.nodes[i].transform;
            if (mover == "node") add_slide(scene, i, transform[3], Vec3d(transform[3]) - way);
            if (mover != "vertices") continue;
            scene.meshes[i].morph_targets.push_back(
                {.positions = std::vector<Vec3f>(4, inverse(Mat3d(transform)) * -way)});
            scene.animations[0].tracks.push_back(
                {.index = i, .property = "morph_weights", .times = {0, 1}, .values = {0, 1}});
        }
        RenderOptions options =
            options_for(32, taa, 4, mover == "node" ? Renderer::whitted : Renderer::raster);
        options.eye = options.target = std::nullopt, options.fov.reset(), options.ortho = false;
        options.fps = 10, options.duration = 0.7;
        const std::vector<Frame> frames = linear_frames_of(scene, options);
        options.time = 0.6, options.aa = ssaa, options.aa_samples = 32;
        const LinearImage truth = linear(scene, options);
        options.aa = none, options.aa_samples.reset();
        EXPECT_LT(rms_error(frames.at(6).linear, truth), 0.65 * rms_error(linear(scene, options), truth))
            << mover;
    }
}

// Yellow lies within the range of red and green stripes, so only rejection can keep its ghost off them.
TEST(Taa, LeavesNoGhostBehindAMovingObject) {
    constexpr int size = 32;
    ColorImage stripes(size, 1);
    for (int x = 0; x < size; ++x) stripes.at(x, 0) = x % 2 ? Rgba8{255, 0, 0, 255} : Rgba8{0, 255, 0, 255};
    for (const double gap : {0.5, 0.002}) {
        Scene scene = scene_of(square_mesh(), unlit(Vec3f(1)), translation({0, 0, -gap}));
        scene.materials[0].color_texture = add_texture(scene, stripes);
        add_slide(scene,
                  add_object(scene, square_mesh(), unlit({1, 1, 0}), placed({0, 0, 0}, 0, Vec2d(0.25))),
                  {-0.7, 0, 0}, {0.7, 0, 0});
        RenderOptions options = options_for(size, taa, 4);
        options.fps = 7;
        const LinearImage last =
            linear_frames_of(scene, options).back().linear;  // The card spans x = 20 to 28.
        EXPECT_LT(largest_difference(last.at(24, 16), Vec4f(1, 1, 0, 1)), 1e-6);
        float ghost = 0;
        for (int y = 8; y < 24; ++y) {
            for (int x = 1; x < 19; ++x) ghost = std::max(ghost, last.at(x, y).r + last.at(x, y).g - 1);
        }
        EXPECT_LT(ghost, 0.01) << gap;
    }
}

TEST(Taa, OnlyTheDepthsKeepThatGhostAway) {
    Negative sample{LinearImage(2, 2)};
    sample.light.pixels = {{1, 0, 0, 1}, {0, 1, 0, 1}, {1, 0, 0, 1}, {0, 1, 0, 1}};
    Image<Motion> still(2, 2);
    still.pixels.assign(4, {Vec2f(0), 5, 5});
    RunningMean yellow{sample, Image<float>(2, 2)};
    yellow.picture.light.pixels.assign(4, {1, 1, 0, 1}), yellow.counts.pixels.assign(4, 3);
    for (const InstructionSet<Kernels>& set : instruction_sets<Kernels>()) {
        for (const auto& [earlier_depth, ghost] : {std::pair(4.f, 0.f), {5, 0.75f}, {6, 0}}) {
            Afterimage before{{yellow, yellow}, Image<float>(2, 2)}, after = before;
            before.depths.pixels.assign(4, earlier_depth);
            set.kernels->reproject(before, still, sample, after);
            EXPECT_EQ(after.means[1].picture.light.pixels[0], Vec4f(1, ghost, 0, 1)) << set.name;
        }
    }
}

TEST(Taa, AFrameDependsOnItsNumberAlone) {
    Scene scene = scattered_cards();
    add_slide(scene, 0, {-0.5, 0, 0}, {0.5, 0.2, 0});
    RenderOptions options = options_for(16, taa, 3);
    options.fps = 12, options.threads = 1;
    const std::vector<Frame> all = linear_frames_of(scene, options);
    options.repeat = 2;
    LiveScene live(scene);
    Sequence sequence(live, options, Pixels::linear);
    ASSERT_TRUE(sequence.settle({}));
    const auto compare = [&](size_t number, const Frame& frame) {
        EXPECT_TRUE(frame.linear.pixels == all.at(number).linear.pixels) << number;
    };
    int calls = 0;
    EXPECT_FALSE(
        sequence.render(std::array<size_t, 1>{8}, compare, [&](const Progress&) { return ++calls < 3; }));
    EXPECT_TRUE(sequence.render(std::array<size_t, 7>{7, 8, 11, 2, 2, 0, 9}, compare, {}));
}

TEST(PaintersAlgorithm, FailsOnACycleOfThreeTrianglesWhereTheZBufferDoesNot) {
    // Each one's tip lies over the next one's base.
    Mesh blade;
    blade.positions = {{-0.8f, -0.55f, -0.2f}, {1, -0.3f, 0.2f}, {-0.8f, -0.05f, -0.2f}};
    blade.triangles = {{0, 1, 2}};
    const Mat4d colors(1);
    Scene scene;
    for (int i = 0; i < 3; ++i)
        add_object(scene, blade, unlit(colors[i]), rotation({0, 0, 1}, glm::radians(120.0 * i)));
    const auto right_corners = [&](Visibility visibility) {
        RenderOptions options = options_for(80, msaa);
        options.visibility = visibility;
        const LinearImage image = linear(scene, options);
        int right = 0;
        for (int i = 0; i < 3; ++i) {
            const Vec3d crossing = transform_point(scene.nodes[i].transform, {0.52, -0.3, 0});
            const Vec4f pixel = image.at(int(40 + 40 * crossing.x), int(40 - 40 * crossing.y));
            EXPECT_EQ(pixel[i] + pixel[(i + 1) % 3], 1);
            right += pixel[i] == 1 ? 1 : 0;
        }
        return right;
    };
    EXPECT_EQ(right_corners(Visibility::zbuffer), 3);
    EXPECT_THAT(right_corners(Visibility::painter), testing::AnyOf(1, 2));
}

TEST(PaintersAlgorithm, AgreesWithTheZBufferOnParallelCards) {
    Random random(6);
    Scene scene;
    const Texture noise = add_texture(scene, random.image(4, 4));
    for (int i = 0; i < 24; ++i) {
        Material material = unlit(random.color(), i % 3 == 0 ? 0.6f : 1);
        if (i % 3 == 1) material.alpha_mode = AlphaMode::mask, material.alpha_texture = noise;
        const Mat4d facing = rotation({0, 1, 0}, i % 5 == 4 ? std::numbers::pi : 0);
        material.double_sided = i < 12;
        add_object(scene, square_mesh(), material,
                   placed(random.point(0.8), i, Vec2d(i == 0 ? 300 : random.between(0.02, 0.4))) * facing);
    }
    for (const bool ortho : {false, true}) {
        RenderOptions options = options_for(135, msaa, ortho ? 2 : 8);
        options.ortho = ortho;
        const LinearImage truth = linear(scene, options);
        options.visibility = Visibility::painter;
        EXPECT_LT(largest_difference(linear(scene, options), truth), 1e-5);
    }
}

// Red, of alpha 1/2, crosses green, of 1/4, before blue. They cross a quarter of the way through a column.
TEST(Crossing, EachSampleBlendsInItsOwnOrder) {
    const Mat4d aside = translation({0.025, 0, 0});
    Scene scene = scene_of(square_mesh(), unlit({1, 0, 0}, 0.5f), aside * rotation({0, 1, 0}, 0.3));
    add_object(scene, square_mesh(), unlit({0, 1, 0}, 0.25f), aside * rotation({0, 1, 0}, -0.3));
    add_object(scene, square_mesh(), unlit({0, 0, 1}), translation({0, 0, -0.4}));
    const Vec4f red_first(0.5, 0.125, 0.375, 1), green_first(0.375, 0.25, 0.375, 1);
    for (const Renderer renderer : both_renderers) {
        for (const auto& [aa, samples] : {std::pair(msaa, 4), {msaa, 8}, {ssaa, 12}}) {
            const LinearImage image = linear(scene, options_for(20, aa, samples, renderer));
            EXPECT_LT(largest_difference(image.at(9, 7), red_first), 1e-6) << samples;
            EXPECT_LT(largest_difference(image.at(10, 7), mix(green_first, red_first, 0.25f)), 1e-6)
                << samples;
            EXPECT_LT(largest_difference(image.at(11, 7), green_first), 1e-6) << samples;
        }
    }
    RenderOptions sorted = options_for(20, none);
    sorted.visibility = Visibility::painter;
    EXPECT_GT(largest_difference(linear(scene, sorted), linear(scene, options_for(20, none))), 0.12);
}

TEST(Crossing, ATangleOfVeilsLooksAsItDoesToRays) {
    Random random(7);
    Scene tangle, stack;
    for (int i = 0; i < 12; ++i) {
        Material material = i % 2 ? lambert(random.color()) : unlit(random.color());
        if (i > 1) material.alpha = float(random.between(0.1, 0.9)), material.alpha_mode = AlphaMode::blend;
        material.double_sided = true;
        const Mat4d turn = random.turn();
        add_object(tangle, square_mesh(), material,
                   translation(random.point(0.2)) * turn * scaling(Vec3d(0.5)));
    }
    add_light(tangle, {.kind = LightKind::sun, .intensity = 3}, {0, 0, 1});
    for (int i = 0; i < 60; ++i)
        add_object(stack, square_mesh(), unlit({i % 2, 1 - i % 2, 0}, 0.02f), rotation({0, 1, 0}, 0.01 * i));
    for (const auto& [scene, size] : {std::pair(&tangle, 40), {&stack, 4}}) {
        for (const int samples : {1, 2, 4, 8}) {
            const Antialiasing aa = samples == 1 ? none : msaa;
            // Snapping moves an edge across a sample now and then.
            EXPECT_LT(rms_error(linear(*scene, options_for(size, aa, samples)),
                                linear(*scene, options_for(size, aa, samples, Renderer::whitted))),
                      0.01)
                << size << " " << samples;
        }
    }
}

}  // namespace
}  // namespace halation
