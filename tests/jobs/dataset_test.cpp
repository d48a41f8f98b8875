#include <halation/dataset.h>
#include <halation/error.h>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/scenes.h"
#include "support/scratch.h"

namespace halation {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Scene ball_at(const Vec3d& center) { return scene_of(sphere_mesh(2), unlit(Vec3f(1)), translation(center)); }

TEST(Sphere, CamerasAreEvenLevelAndHoldTheWholeModel) {
    const Vec3d center(100, -20, 3), up(0, 0, -1);
    const Scene scene = ball_at(center);
    for (const int seed : {0, 1, 2, 3}) {
        const SphereOptions sphere{.count = 64, .hemisphere = seed % 2 == 1, .seed = seed};
        const auto cameras =
            sphere_cameras(scene, sphere, {.size = {40, 60}, .ortho = seed == 2, .up = Axis::minus_z});
        Vec3d mean(0);
        double reach = 0;
        for (const Camera& camera : cameras) {
            const Vec3d side = camera.opengl_camera_to_world[2];
            mean += side / 64.0;
            EXPECT_NEAR(dot(Vec3d(camera.opengl_camera_to_world[0]), up), 0, 1e-9);
            EXPECT_GT(dot(Vec3d(camera.opengl_camera_to_world[1]), up), 0);
            const auto is_close = [&](const Camera& other) {
                return distance(Vec3d(other.opengl_camera_to_world[2]), side) < 0.12;
            };
            EXPECT_EQ(std::ranges::count_if(cameras, is_close), 1);
            for (const Vec3f& position : scene.meshes[0].positions)
                reach = std::max(
                    reach, std::abs(project(camera, center + Vec3d(position)).value_or(Vec2d(1e9)).x - 19.5));
        }
        EXPECT_NEAR(reach, 19.5, 0.5) << "seed " << seed;
        // A hemisphere's centroid is half way up.
        EXPECT_LT(distance(mean, up * (sphere.hemisphere ? 0.5 : 0)), 0.03) << "seed " << seed;
    }
}

class TransformsFile : public testing::Test {
public:
    Scratch folder;

    static constexpr std::string_view pose = "[[0, 0, 1, 4], [1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0, 1]]";

    static std::string text(std::string_view shared, std::string_view own = "",
                            std::string_view matrix = pose) {
        return fmt::format(R"({{{}, "frames": [{{{} "transform_matrix": {}}}]}})", shared, own, matrix);
    }
    Camera read(std::string_view content, std::optional<Size> size = {}) {
        return read_transforms(folder.write("t.json", content), size).cameras.at(0);
    }
};

TEST_F(TransformsFile, BlendersSetsTakeTheirSizeFromAPictureOrTheCaller) {
    const std::string file =
        text(R"("camera_angle_x": 1.5707963267948966)", R"("file_path": ".\\train/r_0",)");
    // The camera is on +X, with +Z up and +Y to its right.
    EXPECT_LT(distance(project(read(file, Size{80, 40}), {0, 1, 1}).value_or(Vec2d(0)), Vec2d(49.5, 9.5)),
              1e-9);
    EXPECT_EQ(read("\xEF\xBB\xBF" + file + "\r\n").size, Size({1024, 1024}));
    save(ColorImage(6, 4), folder / "train/r_0.png");
    EXPECT_EQ(read(file).size, Size({6, 4}));
}

TEST_F(TransformsFile, PixelsCountFromTheCornerAndAFramesOwnValuesWin) {
    const std::string file =
        text(R"("w": 80.0, "h": 40, "fl_x": 1, "cx": 30, "cy": 10, "k1": 0.1, "p2": 0.2, "k4": 0)",
             R"("fl_x": 50, "fl_y": 60, "k3": 0.3,)", "[[0, 0, 2, 4], [2, 0, 0, 0], [0, 2, 0, 0]]");
    EXPECT_EQ(read(file).principal_point, Vec2d(29.5, 9.5));
    EXPECT_EQ(read(file).focal_length, Vec2d(50, 60));
    EXPECT_EQ(read(file).distortion, Distortion({0.1, 0, 0, 0.2, 0.3}));
    EXPECT_EQ(read(file).opengl_camera_to_world[0], Vec4d(0, 1, 0, 0));
    EXPECT_EQ(read(file, Size{40, 20}).principal_point, Vec2d(14.5, 4.5));
    EXPECT_EQ(read(file, Size{40, 20}).focal_length, Vec2d(25, 30));
    EXPECT_THAT([&] { read(file, Size{40, 40}); }, ThrowsMessage<FileError>(HasSubstr("stretch")));
}

TEST_F(TransformsFile, WhatCannotBeDrawnIsRefusedByName) {
    const std::string_view good = R"("camera_angle_x": 1)";
    const std::vector<std::pair<std::string, std::string>> cases{
        {text(good, R"("camera_model": "OPENCV_FISHEYE",)"), "frames[0].camera_model: OPENCV_FISHEYE"},
        {text(good, R"("is_fisheye": true,)"), "fisheye"},
        {text(good, R"("k4": 0.1,)"), "FULL_OPENCV"},
        {text(good, R"("w": 8,)"), "h: is missing"},
        {text(good, R"("w": 99999, "h": 8,)"), "frames[0]: size must be"},
        {text(R"("camera_angle_x": 40)"), "radians"},
        {text(R"("fl_x": 40)"), "no w and h"},
        {text(R"("w": 8, "h": 8)"), "neither fl_x"},
        {text(good, "", "[[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 4, 1]]"), "transposed"},
        {text(good, "", "[[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, -1, 0]]"), "mirror"},
        {text(good, "", "[[0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]]"), "rotation"},
        {R"({"frames": []})", "frames: must list"},
        {"", "t.json: "}};
    for (const auto& bad : cases)
        EXPECT_THAT([&] { read(bad.first); }, ThrowsMessage<FileError>(HasSubstr(bad.second)));
}

TEST_F(TransformsFile, AnyCamerasComeBackAsTheyWereWritten) {
    Transforms written{sphere_cameras(ball_at({1, 2, 3}), {.count = 3, .seed = 5}),
                       {folder / "a \"1\".png", folder / "out/b.png", folder / "c.png"}};
    written.cameras[0].ortho = true;
    written.cameras[1].distortion = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    written.cameras[2].size = {7, 9};
    write_transforms(written, folder / "out/t.json");
    const Transforms found = read_transforms(folder / "out/t.json");
    EXPECT_EQ(found.pictures, written.pictures);
    const auto members = [](const Camera& v) {
        return std::tie(v.size, v.opengl_camera_to_world, v.ortho, v.focal_length, v.principal_point,
                        v.distortion);
    };
    for (size_t i = 0; i < 3; ++i)
        EXPECT_TRUE(members(found.cameras.at(i)) == members(written.cameras[i])) << i;
}

TEST(Dataset, EachPictureIsItsCamerasAndFlowLeadsToTheNext) {
    Scratch folder;
    folder.write("transforms.json", R"({"frames": "another program's"})");
    LiveScene scene(scene_of(square_mesh(), unlit(Vec3f(1))));
    std::vector<Camera> cameras;
    for (const double z : {2, 3, 4}) cameras.push_back(Camera::look_at({0, 0, z}, {0, 0, 0}, {8, 8}, 10));
    const Dataset done = render_dataset(scene, cameras, folder.folder(),
                                        {.layers = {"depth", "flow"}, .boxes = true}, {.format = "npy"});
    ASSERT_EQ(done.files.size(), 11);
    EXPECT_EQ(done.files[9], folder / "transforms.rendered.json");
    EXPECT_EQ(read_transforms(done.files[9]).pictures.at(2), folder / "0002.npy");
    for (int i = 0; i < 3; ++i) {
        EXPECT_NEAR(load_linear_image(folder / fmt::format("000{}.depth.npy", i)).at(1, 1).x, 2 + i, 1e-5);
        EXPECT_EQ(done.frames[i].boxes.at(0).pixels, 64);
        // The last value is that of a pixel 3.5 below the middle.
        const Buffer<std::byte> flow = read_file(done.frames[i].files[2]);
        EXPECT_NEAR(reinterpret_cast<const float*>(flow.end())[-1], i < 2 ? -3.5 / (3 + i) : 0, 1e-3);
    }
}

TEST(Dataset, StoppingKeepsWhatIsDoneAndDropsAnOlderList) {
    const Scratch folder;
    LiveScene scene(ball_at({0, 0, 0}));
    const RenderOptions options{.size = {4, 4}, .threads = 1};
    render_dataset(scene, sphere_cameras(scene.scene(), {.count = 1}, options), folder.folder(), options);
    const auto until_third = [&](const Progress&) { return !exists(folder / "0002.png"); };
    const Dataset done = render_dataset(scene, sphere_cameras(scene.scene(), {}, options), folder.folder(),
                                        options, {}, until_third);
    EXPECT_TRUE(done.stopped);
    EXPECT_GE(done.frames.size(), 3);
    EXPECT_EQ(read_transforms(folder / "transforms.partial.json").cameras.size(), done.frames.size());
    EXPECT_FALSE(exists(folder / "transforms.json"));
}

}  // namespace
}  // namespace halation
