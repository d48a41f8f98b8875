// Layers and datasets, through the program.
#include "cli/cli.h"

namespace halation {
namespace {

// The triangle lies in the plane z = 0, and this camera looks straight at it.
constexpr std::string_view facing = "--eye 0.5,0.25,2 --target 0.5,0.25,0 --fov 90 --size 16";

TEST_F(Cli, LayersComeWithTheirCameraAndBoxes) {
    folder.write("a.obj", triangle);
    ASSERT_EQ(run(fmt::format("a.obj {} --layers depth,id --boxes -o a.npy --json", facing)), 0) << err;
    const auto json = nlohmann::json::parse(out);
    EXPECT_THAT(json["outputs"], ElementsAre("a.npy", "a.depth.npy", "a.id.npy"));
    EXPECT_NEAR(load_linear_image(folder / "a.depth.npy").at(8, 8).x, 2, 1e-5);
    EXPECT_NEAR(json["camera"]["K"][0][0], 8, 1e-6);
    EXPECT_NEAR(json["camera"]["K"][1][2], 7.5, 1e-6);
    EXPECT_NEAR(json["camera"]["world_to_camera"][1][3], 0.25, 1e-6);
    EXPECT_NEAR(json["camera"]["world_to_camera"][2][3], 2, 1e-6);
    EXPECT_THAT(json["boxes"][0]["box"], ElementsAre(6, 5, 13, 9));
    EXPECT_EQ(json["boxes"][0]["visible_fraction"], 1);
}

TEST_F(Cli, OneCalibratedCameraMakesAStill) {
    folder.write("a.obj", triangle);
    folder.write("camera.json", R"({"size": [16, 12], "K": [[8, 0, 3], [0, 8, 9], [0, 0, 1]],
                                    "world_to_camera": [[1, 0, 0, 0], [0, -1, 0, 0], [0, 0, -1, 2]]})");
    ASSERT_EQ(run("a.obj --cameras camera.json --layers position -o a.npy --json"), 0) << err;
    EXPECT_THAT(files(), ElementsAre("a.npy", "a.obj", "a.position.npy", "camera.json"));
    // inv(K) (5, 8, 1) at a depth of 2.
    EXPECT_LT(distance(Vec3f(load_linear_image(folder / "a.position.npy").at(5, 8)), Vec3f(0.5, 0.25, 0)),
              1e-5);

    folder.write("printed.json", out);
    ASSERT_EQ(run("a.obj --cameras printed.json --size 32x24 -o b.png --json"), 0) << err;
    EXPECT_THAT(nlohmann::json::parse(out)["camera"]["K"][0], ElementsAre(16, 0, 6.5));

    folder.write("camera.json", R"({"size": [16, 12], "K": [[8, 0, 3], [0, 8, 9], [0, 0, 1]]})");
    EXPECT_NE(run("a.obj --cameras camera.json -o c.png"), 0);
    EXPECT_THAT(err, HasSubstr("world_to_camera: is missing"));
}

TEST_F(Cli, ACalibratedCameraHeedsEachKeyOrRefusesIt) {
    folder.write("a.obj", triangle);
    const auto run_with = [&](std::string_view keys) {
        folder.write(
            "camera.json",
            fmt::format(R"({{"size": [16, 12], "K": [[8, 0, 3], [0, 8, 9], [0, 0, 1]], {}}})", keys));
        return run("a.obj --cameras camera.json --layers position -o a.npy --json");
    };
    const std::string above =
        R"("axes": "opengl", "camera_to_world": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 2]])";
    ASSERT_EQ(run_with(above), 0) << err;
    EXPECT_LT(distance(Vec3f(load_linear_image(folder / "a.position.npy").at(5, 8)), Vec3f(0.5, 0.25, 0)),
              1e-5);
    for (const std::string plane : {"near", "far"}) {
        ASSERT_EQ(run_with(fmt::format(R"({}, "{}": {})", above, plane, plane == "near" ? 3 : 1)), 0) << err;
        EXPECT_NE(load_linear_image(folder / "a.position.npy").at(5, 8).x, 0.5f);
        EXPECT_TRUE(nlohmann::json::parse(out)["camera"].contains(plane));
    }
    EXPECT_NE(run_with(above + R"(, "dist_coeffs": [0.1, 0, 0, 0])"), 0);
    EXPECT_THAT(err, testing::AllOf(HasSubstr("dist_coeffs"), HasSubstr("distortion")));
}

TEST_F(Cli, FlowLeadsToAnotherPoseOfTheModel) {
    folder.write("a.obj", triangle);
    folder.write("b.obj", "v 1 0 0\nv 3 0 0\nv 1 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    ASSERT_EQ(run(fmt::format("a.obj {} --layers flow --flow-pose b.obj -o a.npy", facing)), 0) << err;
    Vec2f flow;
    text_of(folder / "a.flow.npy")
        .copy(reinterpret_cast<char*>(&flow), sizeof flow, 128 + (8 * 16 + 8) * sizeof flow);
    EXPECT_NEAR(flow.x, 4, 1e-3);  // One unit, at a depth of 2 and a focal length of 8.
    EXPECT_NEAR(flow.y, 0, 1e-3);
}

TEST_F(Cli, SideFilesAreOutputsLikeAnyOther) {
    folder.write("a.obj", "mtllib a.mtl\nusemtl m\n" + std::string(triangle));
    folder.write("a.mtl", "newmtl m\nmap_Kd a.albedo.png\n");
    save(ColorImage(1, 1), folder / "a.albedo.png");
    EXPECT_EQ(run("a.obj --size 8 --layers albedo -o a.png"), 1);
    EXPECT_THAT(err, HasSubstr("will not write a.albedo.png"));
    const std::string command = "a.obj --size 8 --layers albedo --skip-existing";
    EXPECT_EQ(run(command), 0);
    EXPECT_THAT(err, HasSubstr("wrote a.obj.png\nwrote a.obj.albedo.png\n"));
    EXPECT_EQ(picture("a.albedo.png").width, 1);
    EXPECT_EQ(run(command), 0);
    EXPECT_THAT(err, StartsWith("kept"));
    std::filesystem::remove(folder / "a.obj.albedo.png");
    EXPECT_EQ(run(command), 0);
    EXPECT_THAT(err, HasSubstr("wrote a.obj.albedo.png"));
}

TEST_F(Cli, ADatasetsOwnListDrawsItAgainAndIsNeverReplaced) {
    folder.write("a.obj", triangle);
    ASSERT_EQ(run("a.obj --cameras hemisphere:2 --size 12x8 --boxes"), 0) << err;
    EXPECT_THAT(files(),
                ElementsAre("a.obj", "a/0000.png", "a/0001.png", "a/boxes.json", "a/transforms.json"));
    const std::string list = text_of(folder / "a/transforms.json");
    EXPECT_EQ(run("a.obj --cameras a/transforms.json -o a/"), 1);
    EXPECT_THAT(err, HasSubstr("will not write a/0000.png"));

    ASSERT_EQ(run("a.obj --cameras a/transforms.json -o 'a/again{frame}.png' --json"), 0) << err;
    EXPECT_THAT(nlohmann::json::parse(out)["outputs"],
                ElementsAre("a/again0000.png", "a/again0001.png", "a/transforms.rendered.json"));
    EXPECT_EQ(nlohmann::json::parse(out)["frames"].size(), 2);
    EXPECT_EQ(picture("a/again0001.png").pixels, picture("a/0001.png").pixels);
    EXPECT_EQ(text_of(folder / "a/transforms.json"), list);

    ASSERT_EQ(run("a.obj --cameras a/transforms.json --size 6x4 -o 'b/{name}-{frame}.png'"), 0) << err;
    EXPECT_EQ(picture("b/a-0001.png").width, 6);
    EXPECT_TRUE(files().contains("b/a.transforms.json"));
}

}  // namespace
}  // namespace halation
