#include <halation/convert.h>
#include <halation/error.h>
#include <halation/info.h>
#include <halation/kinematics.h>
#include <halation/live_scene.h>
#include <halation/scene_file.h>
#include <halation/simulation.h>

#include <gmock/gmock.h>

#include "support/videos.h"

namespace halation {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

// The flag hangs from a pole that moves, and the crate is in a group that is turned and scaled.
constexpr std::string_view yard = R"(
    [[object]]
    name = "floor"
    shape = "plane"
    size = 8
    [[object]]
    rotation = [0, 40, 0]
    scale = 2
    group = [{ name = "crate", shape = "box", size = 0.15, position = [0.5, 0.2, 0], rotation = [20, 0, 30], body = "rigid" }]
    [[object]]
    name = "flag"
    shape = "plane"
    size = 0.5
    body = { kind = "cloth", resolution = 5, pin = "back" }
    animate = { keys = [{ time = 0, position = [-1, 1, 0] }, { time = 1, position = [-1, 1, 1] }] }
)";

// It passes 100 km/s, and so blows up, just after 0.25 s.
constexpr std::string_view meteor = R"(
    object = { name = "meteor", shape = "box", body = "rigid" }
    simulation = { gravity = [0, -390000, 0] }
)";

// At first there is nothing to see of the tap.
constexpr std::string_view bath = R"(
    [[object]]
    name = "steam"
    shape = "box"
    size = 0.2
    position = [-0.4, 0, 0]
    body = { kind = "smoke", cell = 0.05 }
    [[object]]
    name = "tap"
    shape = "box"
    size = [0.2, 0.05, 0.2]
    body = { kind = "liquid", cell = 0.05, emit = true, velocity = [0, -2, 0] }
)";

Scene scene_with_bodies(std::string_view text) {
    Scene scene;
    add_to_scene(scene, text);
    return scene;
}

// Of all the objects whose names begin so.
Box3d bounds_named(const Scene& scene, std::string_view name, std::optional<double> seconds = {}) {
    Box3d box;
    for (const ObjectInfo& object : info(scene, moment_in(scene, {}, seconds)).objects) {
        if (object.name.starts_with(name)) box.add(object.bounds);
    }
    return box;
}

double gap_between(const Box3d& a, const Box3d& b) { return distance(a.min, b.min) + distance(a.max, b.max); }

OnProgress stopping_at(double done) {
    return [done](const Progress& progress) { return progress.done < done; };
}

class Simulating : public testing::Test {
protected:
    SimulateJob job_for(std::string_view text, std::string_view output, double duration, double fps = 10) {
        SimulateJob job{.input = scratch.write("scene.toml", text), .output = scratch / output};
        job.options.duration = duration, job.options.fps = fps;
        return job;
    }

    Scratch scratch;
};

TEST_F(Simulating, AnAnimationAndNumberedMeshesHoldWhatInfoAndPosedSee) {
    const Scene scene = scene_with_bodies(yard);
    ASSERT_EQ(run(job_for(yard, "yard.glb", 0.5)).error, std::nullopt);
    ASSERT_EQ(run(job_for(yard, "{frame}.obj", 0.5, 20)).error, std::nullopt);
    const Scene animation = load(scratch / "yard.glb");
    for (const auto& [seconds, mesh] : {std::pair{0.0, "0000.obj"}, std::pair{0.4, "0008.obj"}}) {
        const Scene still = posed(scene, {0, seconds}), numbered = load(scratch / mesh);
        for (const char* name : {"crate", "flag", "floor"}) {
            const Box3d truth = bounds_named(scene, name, seconds);
            EXPECT_LT(gap_between(bounds_named(animation, name, seconds), truth), 1e-5) << name;
            EXPECT_LT(gap_between(bounds_named(numbered, name), truth), 1e-5) << name;
            EXPECT_LT(gap_between(bounds_named(still, name), truth), 1e-6) << name;
        }
    }
    EXPECT_GT(gap_between(bounds_named(animation, "flag", 0), bounds_named(animation, "flag", 0.4)), 0.3);
    EXPECT_GT(gap_between(bounds_named(animation, "crate", 0), bounds_named(animation, "crate", 0.4)), 0.1);
    EXPECT_FALSE(exists(scratch / "0010.obj"));
}

TEST_F(Simulating, ParticlesAreNodesWhenFewAndPointsWhenMany) {
    for (const int count : {30, 5000}) {
        const std::string text = fmt::format(
            R"(object = {{ name = "spray", shape = "box", body = {{ kind = "particles", count = {}, rate = {}, )"
            R"(radius = 0.002, collide = false, velocity = [1, 0, 0] }} }})",
            count, 8 * count);
        const SimulateReport report = run(job_for(text, "spray.glb", 0.2, 20));
        ASSERT_EQ(report.error, std::nullopt);
        const Scene animation = load(scratch / "spray.glb"), scene = scene_with_bodies(text);
        EXPECT_LT(gap_between(info(animation, Moment{0, 0.15}).bounds, info(scene, Moment{0, 0.15}).bounds),
                  0.01);
        const SceneInfo early = info(animation, Moment{0, 0.05}), late = info(animation, Moment{0, 0.2});
        EXPECT_EQ(late.points, count == 30 ? 0 : count);
        EXPECT_LE(early.points, late.points / 2);
        EXPECT_EQ(report.warnings.size(), count == 30 ? 0 : 1);
    }
}

TEST_F(Simulating, FilesOfMeshesHoldALiquidAndLeaveOutSmoke) {
    const auto points_to_arrays = testing::Contains(HasSubstr(R"(the smoke "steam" is left out)"));
    const Scene scene = scene_with_bodies(bath);
    const Box3d truth = bounds_named(scene, "tap", 0.1);
    ASSERT_GT(truth.size().y, 0.15);
    EXPECT_FALSE(bounds_named(scene, "steam", 0.1).empty());

    EXPECT_THAT(run(job_for(bath, "bath.glb", 0.1)).warnings, points_to_arrays);
    EXPECT_LT(gap_between(info(load(scratch / "bath.glb"), Moment{0, 0.1}).bounds, truth), 1e-5);
    const SimulateReport numbered = run(job_for(bath, "{frame}.ply", 0.2));
    EXPECT_THAT(numbered.warnings, points_to_arrays);
    ASSERT_THAT(numbered.outputs, testing::ElementsAre(scratch / "0001.ply"));
    EXPECT_LT(gap_between(info(load(numbered.outputs[0])).bounds, truth), 1e-5);

    ASSERT_EQ(run(job_for(bath, "bath.sim", 0.1)).error, std::nullopt);
    ConvertJob still{.input = scratch / "scene.toml", .output = scratch / "still.stl"};
    still.time = 0.1, still.simulation = scratch / "bath.sim";
    EXPECT_THAT(run(still).warnings, points_to_arrays);
    EXPECT_NEAR(length(info(load(still.output)).bounds.size()), length(truth.size()), 1e-5);
}

TEST_F(Simulating, FluidsStartFromTheirArrays) {
    ASSERT_EQ(run(job_for(bath, "end.npz", 0.1)).error, std::nullopt);
    const Scene restarted = load(scratch.write("later.toml", R"(object = [
        { name = "steam", shape = "box", body = { kind = "smoke", emit = false, start = "end.npz" } },
        { name = "pool", shape = "box", body = { kind = "liquid", start = "end.npz" } }])"));
    const Scene scene = scene_with_bodies(bath);
    EXPECT_LT(gap_between(bounds_named(restarted, "steam", 0), bounds_named(scene, "steam", 0.1)), 1e-3);
    EXPECT_LT(gap_between(bounds_named(restarted, "pool", 0), bounds_named(scene, "tap", 0.1)), 1e-3);
}

TEST_F(Simulating, AVideoFramesFluidsAndGivesThemNoFlow) {
    LiveScene live(scene_with_bodies(bath));
    RenderOptions options;
    options.size = {24, 24}, options.fps = 20, options.duration = 0.15, options.layers = {"id", "flow"};
    render_frames(live, options, Pixels::linear, [](size_t number, const Frame& frame) {
        const auto& ids = std::get<LayerValues<int32_t>>(frame.layers[0].values);
        const auto& flow = std::get<LayerValues<float>>(frame.layers[1].values);
        EXPECT_EQ(std::ranges::count(ids, 2) > 0, number > 0);
        size_t smoky = 0;
        for (size_t i = 0; i < ids.size(); ++i) {
            EXPECT_EQ(std::isnan(flow[2 * i]), ids[i] == 2);
            smoky += size_t(ids[i] == 0 && frame.linear.pixels[i].a > 0.5f);
        }
        EXPECT_GT(smoky, 10U) << number;
    });
}

TEST_F(Simulating, AStoppedJobGoesOnToTheSameFile) {
    ASSERT_EQ(run(job_for(yard, "whole.glb", 0.5)).error, std::nullopt);
    SimulateJob job = job_for(yard, "resumed.glb", 0.5);
    job.checkpoint = scratch / "run.sim", job.on_progress = stopping_at(0.5);
    const SimulateReport stopped = run(job);
    EXPECT_TRUE(stopped.stopped);
    EXPECT_THAT(stopped.outputs, testing::ElementsAre(scratch / "resumed.partial.glb"));
    job.on_progress = {};
    EXPECT_EQ(run(job).reused, stopped.seconds);
    EXPECT_GE(stopped.seconds, 0.25);
    EXPECT_TRUE(std::ranges::equal(read_file(scratch / "resumed.glb"), read_file(scratch / "whole.glb")));

    scratch.write("scene.toml", std::string(yard) + "[simulation]\ngravity = [0, -1, 0]");
    EXPECT_THAT(run(job).error.value_or(""), HasSubstr("this checkpoint is of other bodies"));
}

TEST_F(Simulating, ARenderTakesASavedSimulationUnlessItIsStale) {
    ASSERT_EQ(run(job_for(yard, "yard.sim", 0.5)).error, std::nullopt);
    RenderOptions options;
    options.size = {32, 32}, options.time = 0.45;
    Scene scene = scene_with_bodies(yard);
    add_to_scene(scene, R"(light = { kind = "point", position = [0, 3, 0] })");
    const Frame simulated = render(scene, options);
    use_simulation(scene, scratch / "yard.sim");
    const Frame reused = render(scene, options, Pixels::color, stopping_at(0));
    EXPECT_FALSE(reused.stopped) << "It would have been stopped if it had simulated.";
    EXPECT_TRUE(reused.color.pixels == simulated.color.pixels);

    add_to_scene(scene, R"(object = { shape = "sphere", position = [3, 1, 3] })");
    EXPECT_THAT([&] { (void)render(scene, options); },
                ThrowsMessage<FileError>(HasSubstr("saved with other bodies")));
}

TEST_F(Simulating, ALiveSceneSimulatesAgainOnlyIfThePhysicsChanges) {
    LiveScene live(scene_with_bodies(yard));
    RenderOptions options;
    options.size = {16, 16}, options.time = 0.3;
    (void)live.render({}, options);
    live.edit().materials[0].color = {1, 0, 0};
    EXPECT_FALSE(live.render({}, options, Pixels::color, stopping_at(0)).stopped);
    options.time = 0.5;
    EXPECT_TRUE(live.render({}, options).color.pixels == render(live.scene(), options).color.pixels);

    live.set_transform(0, Mat4d(Mat3d(0.9)));
    const Frame frame = live.render({}, options, Pixels::color, stopping_at(0.5));
    EXPECT_TRUE(frame.stopped);
    EXPECT_THAT(frame.warnings, testing::Contains(HasSubstr("shows the simulation at 0.267 s")));
}

TEST_F(Simulating, ABlowUpIsNamedAndKeepsItsFrames) {
    const auto names_it = HasSubstr(R"(the body "meteor" blew up at 0.258 s; )");
    EXPECT_THAT(run(job_for(meteor, "m.glb", 1)).error.value_or(""), names_it);
    EXPECT_NEAR(duration(load(scratch / "m.partial.glb").animations.at(0)), 0.2, 1e-6);
    EXPECT_FALSE(exists(scratch / "m.glb"));

    const SimulateReport numbered = run(job_for(meteor, "{frame}.stl", 1));
    EXPECT_THAT(numbered.error.value_or(""), names_it);
    EXPECT_EQ(numbered.outputs.size(), 3U);

    for (int attempt = 0; attempt < 2; ++attempt) {
        const SimulateReport saved = run(job_for(meteor, "m.sim", 1));
        EXPECT_THAT(saved.error.value_or(""), names_it);
        EXPECT_EQ(saved.seconds, 0.25);
    }

    LiveScene live(scene_with_bodies(meteor));
    RenderOptions options;
    options.size = {16, 16}, options.fps = 10;
    EXPECT_THAT([&] { render_video(live, scratch / "m.gif", options); }, ThrowsMessage<Error>(names_it));
    EXPECT_EQ(play(scratch / "m.partial.gif", 16, 16).frames.size(), 3U);
}

TEST_F(Simulating, FramingHoldsAThrowButNotWhatFallsForEver) {
    LiveScene live(scene_with_bodies(R"(object = [
        { shape = "box", size = [2, 0.1, 2] },
        { shape = "box", size = 0.3, position = [0, 0.3, 0], body = { kind = "rigid", velocity = [0, 6, 0] } },
        { shape = "box", size = 0.3, position = [1.5, 0.3, 0], body = "rigid" }])"));
    RenderOptions options;
    options.size = {48, 48}, options.fps = 5, options.duration = 3, options.boxes = true;
    render_frames(live, options, Pixels::color, [](size_t number, const Frame& frame) {
        ASSERT_GE(frame.boxes.size(), 2U) << number;
        const Sighting &table = frame.boxes[0], &thrown = frame.boxes[1];
        EXPECT_GT(table.box.right - table.box.left, 24) << number;
        EXPECT_EQ(thrown.id, 2) << number;
        EXPECT_GT(thrown.box.top, 0) << number;
    });
}

TEST_F(Simulating, FlowAndMotionBlurFollowABody) {
    const Scene scene = scene_with_bodies(R"(
        object = { shape = "box", body = { kind = "rigid", velocity = [2, 0, 0] } }
        simulation = { gravity = [0, 0, 0] }
        camera = { eye = [0, 0, 5], target = [0, 0, 0], ortho = true, height = 4 })");
    LiveScene live(scene);
    RenderOptions options;
    options.size = {32, 32}, options.fps = 4, options.duration = 0.25, options.layers = {"flow"};
    render_frames(live, options, Pixels::color, [](size_t /*number*/, const Frame& frame) {
        EXPECT_NEAR(std::get<LayerValues<float>>(frame.layers[0].values)[size_t{2} * (16 * 32 + 16)], 4,
                    1e-3);
    });

    options.layers = {}, options.renderer = Renderer::path, options.spp = 16, options.bounces = 0;
    options.denoise = Denoise::off, options.filter = Filter::box, options.time = 0, options.shutter = 0.5;
    EXPECT_NEAR(render(scene, options, Pixels::linear).linear.at(23, 16).a, 0.56, 0.1);
}

TEST_F(Simulating, APathTracersCheckpointRefusesOtherPhysics) {
    Scene scene = scene_with_bodies(R"(object = { shape = "box", body = "rigid" })");
    RenderOptions options;
    options.size = {8, 8}, options.renderer = Renderer::path, options.spp = 1, options.denoise = Denoise::off;
    options.time = 0.1, options.checkpoint = scratch / "samples";
    (void)render(scene, options), (void)render(scene, options);
    add_to_scene(scene, "simulation = { gravity = [0, -1, 0] }");
    EXPECT_THROW((void)render(scene, options), FileError);
}

TEST_F(Simulating, StepsOfAnyLengthGiveTheSameBits) {
    Simulation whole(scene_with_bodies(yard)), pieces(scene_with_bodies(yard));
    whole.step(0.4);
    for (int i = 0; i < 10; ++i) pieces.step(0.04);
    EXPECT_EQ(pieces.time(), 0.4);
    EXPECT_EQ(pieces.body(0).transform, whole.body(0).transform);
    EXPECT_EQ(pieces.body(1).points, whole.body(1).points);
    EXPECT_LT(
        gap_between(bounds_named(whole.posed(), "flag"), bounds_named(scene_with_bodies(yard), "flag", 0.4)),
        1e-6);
}

}  // namespace
}  // namespace halation
