// Animations and turntables, as frames and as files.
#include <gmock/gmock.h>

#include "support/scenes.h"
#include "support/videos.h"

namespace halation {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

// A ball that goes from the origin to `end` in a second.
Scene thrown_ball(const Vec3d& end, const Material& material = lambert({0.8f, 0.3f, 0.1f})) {
    Scene scene = scene_of(sphere_mesh(2), material);
    scene.animations.push_back(
        {"throw", {{.property = "translation", .times = {0, 1}, .values = {0, 0, 0, end.x, end.y, end.z}}}});
    return scene;
}

std::vector<Frame> frames_of(Scene scene, const RenderOptions& options, Pixels pixels = Pixels::color) {
    LiveScene live(std::move(scene));
    std::vector<Frame> frames;
    render_frames(live, options, pixels, [&](size_t number, Frame frame) {
        EXPECT_EQ(number, frames.size());
        frames.push_back(std::move(frame));
    });
    EXPECT_EQ(live.time(), std::nullopt);
    return frames;
}

std::string content(const fs::path& file) {
    const Buffer<std::byte> bytes = read_file(file);
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// The fewest clear pixels between what shows and a border, in any frame.
int least_margin(const std::vector<Frame>& frames) {
    int least = INT_MAX;
    for (const Frame& frame : frames) {
        const ColorImage& image = frame.color;
        for (int y = 0; y < image.height; ++y) {
            for (int x = 0; x < image.width; ++x) {
                if (image.at(x, y).a > 0)
                    least = std::min({least, x, y, image.width - 1 - x, image.height - 1 - y});
            }
        }
    }
    return least;
}

TEST(Sequence, HasDurationTimesFpsFrames) {
    const Scene ball = thrown_ball({1, 0, 0});
    EXPECT_EQ(timeline_of(ball).frames, 30);
    EXPECT_EQ(timeline_of(scene_of(square_mesh(), {})).frames, 120);
    EXPECT_EQ(timeline_of(ball, {.duration = 10, .fps = 29.97}).frames, 300);
    EXPECT_EQ(timeline_of(ball, {.time = 0.5}).frames, 15);
    EXPECT_EQ(timeline_of(ball, {.time = 0.5, .turntable = true}).frames, 30);
    EXPECT_DOUBLE_EQ(timeline_of(ball, {.time = 0.5, .fps = 8}).time_of(2), 0.75);
    EXPECT_THROW((void)timeline_of(ball, {.time = 1}), std::invalid_argument);
    EXPECT_THROW((void)timeline_of(ball, {.duration = 1e6}), std::invalid_argument);
    EXPECT_THAT([&] { (void)render(ball, {.animation = "catch"}); },
                testing::ThrowsMessage<std::invalid_argument>(HasSubstr("throw")));
    EXPECT_THROW((void)render(ball, {.turntable = true}), std::invalid_argument);
}

TEST(Sequence, AStillIsAtRestUnlessItHasATime) {
    Scene ball = thrown_ball({0, 0, -8}, unlit(Vec3f(1)));
    ball.nodes[0].transform = translation({0, 0, -2});
    RenderOptions options{.size = {1, 1}, .layers = {"depth"}, .eye = Vec3d(0, 0, 10), .target = Vec3d(0)};
    const auto depth = [&] {
        return std::get<LayerValues<float>>(render(ball, options).layers[0].values)[0];
    };
    EXPECT_NEAR(depth(), 11, 1e-3);
    options.time = 1.5;
    EXPECT_NEAR(depth(), 17, 1e-3);
    options.loop = Switch::on;
    EXPECT_NEAR(depth(), 13, 1e-3);
}

TEST(Sequence, FramesAreTheStillsOfTheirTimesInEveryRenderer) {
    Scene scene = thrown_ball({2, 0, 0});
    scene.nodes.push_back({"camera", std::nullopt, translation({0, 0, 8})});
    scene.cameras.push_back({.node = 1});
    scene.animations[0].tracks.push_back(
        {.index = 1, .property = "translation", .times = {0, 1}, .values = {0, 0, 8, 0, 1, 9}});
    scene.animations[0].tracks.push_back(
        {.subject = Subject::camera, .property = "fov", .times = {0, 1}, .values = {30, 50}});
    for (const Renderer renderer : {Renderer::raster, Renderer::whitted, Renderer::path}) {
        RenderOptions options{.renderer = renderer,
                              .size = {24, 16},
                              .time = 0.25,
                              .fps = 4,
                              .spp = 4,
                              .denoise = Denoise::off};
        const std::vector<Frame> frames = frames_of(scene, options);
        ASSERT_EQ(frames.size(), 3);
        options.time = 0.75, options.seed = 2;
        EXPECT_LT(mean_difference(frames[2].color, render(scene, options).color), 0.05) << int(renderer);
        EXPECT_GT(mean_difference(frames[2].color, frames[0].color), 10);
    }
}

TEST(Sequence, OneFramingHoldsAllOfItTightly) {
    std::mt19937 random(3);
    const auto some = [&] { return double(random() % 1000) / 100 - 5; };
    for (int trial = 0; trial < 12; ++trial) {
        Scene scene = thrown_ball({some(), some(), some()});
        add_object(scene, sphere_mesh(2), {}, translation({some(), some(), some()}));
        const RenderOptions options{.size = trial % 3 ? Size{100, 150} : Size{150, 100},
                                    .ortho = trial % 4 > 1,
                                    .up = Axis(trial % 6),
                                    .fps = 14,
                                    .turntable = trial % 2 == 1,
                                    .aa = Antialiasing::none};
        const std::vector<Frame> frames = frames_of(scene, options);
        // The model fills 92% of the width or the height.
        EXPECT_GE(least_margin(frames), 3) << trial;
        EXPECT_LE(least_margin(frames), 7) << trial;
        EXPECT_EQ(frames[0].camera.opengl_camera_to_world == frames[9].camera.opengl_camera_to_world,
                  !options.turntable);
    }
}

TEST(Sequence, ATurntableLooksAsIfTheModelTurnedWithItsOwnLampButNotTheOthers) {
    const auto turned_by = [](double degrees) {
        const Mat4d turn = rotation({0, 1, 0}, glm::radians(degrees));
        Scene scene = scene_of(sphere_mesh(2), lambert({0.8f, 0.3f, 0.1f}), turn * translation({1.5, 0, 0}));
        add_object(scene, sphere_mesh(2), lambert({0.1f, 0.3f, 0.8f}), turn * translation({-1.5, 0, 0}));
        add_light(scene, {.intensity = 1}, transform_point(turn, {0.3, 0.5, 0.7}));
        add_light(scene, {.kind = LightKind::spot, .intensity = 30}, {4, 4, 2});
        add_light(scene, {.kind = LightKind::sun, .intensity = 2}, {-0.1, 0, 0});
        return scene;
    };
    RenderOptions options{.size = {48, 32},
                          .eye = Vec3d(0, 3, 7),
                          .target = Vec3d(0),
                          .duration = 1,
                          .fps = 3,
                          .turntable = true,
                          .background = Background::env,
                          .exposure = 0.0};
    const std::vector<Frame> frames = frames_of(turned_by(0), options);
    options.turntable = false;
    ASSERT_EQ(frames.size(), 3);
    for (int i = 0; i < 3; ++i)
        EXPECT_LT(mean_difference(frames[i].color, render(turned_by(120 * i), options).color), 0.1) << i;
}

TEST(Sequence, OneExposureServesItsBrightEnd) {
    Scene scene = thrown_ball({0, 0, 0}, lambert(Vec3f(1)));
    add_light(scene, {.intensity = 10'000}, {0, 0, 1});
    scene.animations[0].tracks.push_back(
        {.index = 1, .property = "translation", .times = {0, 1}, .values = {0, 0, 100, 0, 0, -20}});
    const std::vector<Frame> frames = frames_of(scene, {.size = {16, 16}, .fps = 4, .env = Sky::none});
    EXPECT_LT(frames[0].exposure, -1);  // The ball brightens from 0.3 nits to 40.
    for (const Frame& frame : frames) EXPECT_EQ(frame.exposure, frames[0].exposure);
    EXPECT_LT(frames[1].color.at(8, 8).g + 30, frames[3].color.at(8, 8).g);
}

TEST(Sequence, TheGroundStaysWhenTheModelLeavesIt) {
    const RenderOptions options{.renderer = Renderer::path,
                                .size = {16, 16},
                                .eye = Vec3d(0, 0, 12),
                                .target = Vec3d(0),
                                .fov = 90,
                                .duration = 2,
                                .fps = 1,
                                .env = Vec3d(1),
                                .spp = 16,
                                .denoise = Denoise::off,
                                .ground = true};
    // A floor that rose with the ball would be above the camera, and show nothing.
    const std::vector<Frame> frames = frames_of(thrown_ball({0, 2.5, 0}), options, Pixels::linear);
    double shadow = 0;
    for (int x = 0; x < 16; ++x) shadow += frames[1].linear.at(x, 8).a;
    EXPECT_GT(shadow, 0.01);
}

TEST(Sequence, FlowLeadsToTheNextFrame) {
    RenderOptions options{
        .size = {20, 20}, .layers = {"flow"}, .eye = Vec3d(0, 0, 5), .target = Vec3d(0), .fov = 90, .fps = 2};
    Scene scene = thrown_ball({1, 0, 0});
    scene.meshes[0] = square_mesh();
    // Half a unit, at 5 units from a camera whose focal length is 10 pixels.
    for (const Frame& frame : frames_of(scene, options))
        EXPECT_NEAR(std::get<LayerValues<float>>(frame.layers[0].values)[size_t{2} * (10 * 20 + 10)], 1,
                    1e-4);
}

TEST(Sequence, StoppedFramesResumeToTheSameBits) {
    const Scratch folder;
    Scene scene = thrown_ball({2, 1, 0});
    add_object(scene, sphere_mesh(6), {},
               translation({-2, 0, 0}));  // Large enough to keep an accelerator for.
    add_light(scene, {.kind = LightKind::sun, .intensity = 100}, {1, 1, 1});
    RenderOptions options{.renderer = Renderer::whitted,
                          .size = {16, 16},
                          .layers = {"depth"},
                          .fps = 3,
                          .turntable = true,
                          .exposure = Exposure::automatic};
    const auto write = [&](const char* name, const OnProgress& on_progress = {}) {
        LiveScene live(scene);
        return render_video(live, folder / name, options, {.skip_existing = true}, on_progress);
    };
    EXPECT_EQ(write("whole/{frame}.npy").files.size(), 6);
    options.threads = 1;
    const Dataset stopped = write("broken/{frame}.npy", [](const Progress& p) { return p.done < 0.6; });
    EXPECT_TRUE(stopped.stopped);
    EXPECT_EQ(stopped.frames.size(), 2);
    fs::remove(folder / "broken/0000.depth.npy");
    const Dataset resumed = write("broken/{frame}.npy");
    EXPECT_EQ(resumed.kept, 1);
    ASSERT_EQ(resumed.files.size(), 6);
    for (const fs::path& file : resumed.files)
        EXPECT_EQ(content(file), content(folder / "whole" / file.filename())) << file;
}

TEST(Sequence, FramesLeftFromALongerOneAreNamedAndKept) {
    const Scratch folder;
    LiveScene live(thrown_ball({2, 0, 0}));
    const auto warnings_at = [&](double fps) {
        return render_video(live, folder / "{frame}.png", {.size = {4, 4}, .fps = fps}).warnings;
    };
    EXPECT_THAT(warnings_at(3), ElementsAre());
    EXPECT_THAT(warnings_at(2), ElementsAre(HasSubstr("0002.png")));
    EXPECT_TRUE(exists(folder / "0002.png"));
}

TEST(Sequence, AJobResumesADatasetAndReplacesNoTexture) {
    Scratch folder;
    folder.write("a.mtl", "newmtl m\nKe 9 9 9\nmap_Kd 0002.png\n");
    save(ColorImage(1, 1), folder / "0002.png");
    RenderJob job{.inputs = {folder.write(
                      "a.obj", "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 2 0 0\nv 0 1 1\nvt 0 0\nf 1/1 2/1 3/1\n")},
                  .output = folder / "set/",
                  .options = {.size = {8, 8}},
                  .cameras = "sphere:3",
                  .skip_existing = true};
    Report report;
    const auto run_job = [&] { return run(job, [&](const Report& done) { report = done; }); };
    ASSERT_TRUE(run_job());
    const std::string picture = content(folder / "set/0001.png"),
                      list = content(folder / "set/transforms.json");
    fs::remove(folder / "set/0001.png");
    ASSERT_TRUE(run_job());
    EXPECT_EQ(report.kept, 2);
    EXPECT_EQ(content(folder / "set/0001.png"), picture);
    EXPECT_EQ(content(folder / "set/transforms.json"), list);

    job.cameras.clear(), job.options.turntable = true, job.output = folder / "{frame}.png";
    EXPECT_FALSE(run_job());
    EXPECT_THAT(report.error.value_or(""), HasSubstr("will not write"));
    EXPECT_FALSE(exists(folder / "0000.png"));
}

TEST(Sequence, AStoppedVideoPlaysAndShowsTheStills) {
    const Scratch folder;
    LiveScene live(thrown_ball({2, 0, 0}));
    RenderOptions options{.size = {96, 64}, .eye = Vec3d(1, 0, 6), .target = Vec3d(1, 0, 0), .fps = 8};
    for (const std::string extension : {".mp4", ".webm", ".gif"}) {
        const Dataset done = render_video(live, folder / ("a" + extension), options, {},
                                          [](const Progress& progress) { return progress.done < 0.5; });
        ASSERT_THAT(done.files, ElementsAre(folder / ("a.partial" + extension)));
        const Played played = play(done.files[0], 96, 64);
        ASSERT_EQ(played.frames.size(), 4);
        RenderOptions still = options;
        still.time = 3.0 / 8, still.background = Rgba8{214, 214, 214, 255};
        EXPECT_LT(mean_difference(played.frames[3], live.render({}, still).color), 3) << extension;
    }
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.folder()), {}), 3);
}

}  // namespace
}  // namespace halation
