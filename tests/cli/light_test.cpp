// Baking and view factors, through the program.
#include "cli/cli.h"

namespace halation {
namespace {

// Two unit squares that face each other, 1 apart.
constexpr std::string_view facing_squares =
    "v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\nv 0 1 0\nv 1 1 0\nv 1 1 1\nv 0 1 1\n"
    "o =floor\nf 1 2 3 4\no 007\nf 5 6 7 8\n";

TEST_F(Cli, BakeWritesALitModelAndItsLightMap) {
    folder.write("a.obj", facing_squares);
    const std::string command = "bake a.obj --resolution 32 --spp 8 --patches 50 ";
    ASSERT_EQ(run(command + "-o lit.glb --json"), 0) << err;
    const auto report = nlohmann::json::parse(out);
    EXPECT_THAT(report["outputs"], ElementsAre("lit.glb", "lit.light.exr"));
    EXPECT_EQ(report["resolution"], 32);
    EXPECT_THAT(text_of(folder / "lit.glb"), HasSubstr("KHR_materials_unlit"));
    ASSERT_EQ(run("info lit.glb --json"), 0) << err;
    EXPECT_EQ(nlohmann::json::parse(out)["triangles"], 4);
    ASSERT_EQ(run(command + "-o ao.glb --mode occlusion"), 0) << err;
    EXPECT_EQ(picture("ao.occlusion.png").width, 32);

    EXPECT_EQ(run(command + "-o dark.glb --env none"), 1);
    EXPECT_THAT(err, StartsWith("error: a.obj: nothing gives light"));
    for (const char* wrong : {"", "-o b.obj", "-o b.glb --density 4", "-o b.glb --mode shiny"})
        EXPECT_EQ(run(command + wrong), 2) << wrong;
    EXPECT_THAT(files(), ElementsAre("a.obj", "ao.glb", "ao.occlusion.png", "lit.glb", "lit.light.exr"));
}

TEST_F(Cli, ABakesLightMapNeverReplacesItsSky) {
    folder.write("a.obj", triangle);
    ASSERT_EQ(run("a.obj --size 8x4 --background env -o noon.light.exr"), 0) << err;
    const std::string sky = text_of(folder / "noon.light.exr");
    EXPECT_EQ(run("bake a.obj --resolution 16 --env noon.light.exr -o noon.glb"), 1);
    EXPECT_THAT(err, HasSubstr("noon.light.exr: will not replace an input"));
    EXPECT_EQ(text_of(folder / "noon.light.exr"), sky);
}

TEST_F(Cli, ViewFactorsWritesAMatrixWhoseNamesStayText) {
    folder.write("a.obj", facing_squares);
    ASSERT_EQ(run("view-factors a.obj -o f.csv"), 0) << err;
    EXPECT_THAT(text_of(folder / "f.csv"), StartsWith("from,'=floor,'007,sky\n'=floor,0,0.19982"));
    EXPECT_THAT(err, HasSubstr("in reciprocity"));
    ASSERT_EQ(run("view-factors a.obj --between faces -o f.npy --json"), 0) << err;
    EXPECT_THAT(nlohmann::json::parse(out)["names"], ElementsAre("=floor#0", "007#0"));
    for (const char* wrong : {"", "-o f.txt", "-o g.csv --env none", "-o g.csv --tolerance 0"})
        EXPECT_EQ(run(fmt::format("view-factors a.obj {}", wrong)), 2) << wrong;
    EXPECT_THAT(files(), ElementsAre("a.obj", "f.csv", "f.npy"));
}

TEST_F(Cli, ViewFactorsReadsSensorsAndSparesTheirList) {
    folder.write("a.obj", facing_squares);
    folder.write("s.csv", "name;x;y;z;nx;ny;nz\r\nroof;0,5;1;0,5;0;1;0\r\n");
    const std::string command = "view-factors a.obj --sensors s.csv --patches 50 --env 1000,1000,1000 ";
    EXPECT_EQ(run(command + "-o ./s.csv"), 1);
    EXPECT_THAT(err, HasSubstr("will not replace an input"));
    ASSERT_EQ(run(command + "-o lux.csv"), 0) << err;
    const std::string start = "name,x,y,z,nx,ny,nz,lux,red,green,blue\nroof,0.5,1,0.5,0,1,0,";
    const std::string table = text_of(folder / "lux.csv");
    ASSERT_THAT(table, StartsWith(start));
    EXPECT_NEAR(std::stod(table.substr(start.size())), 3141.6, 10);
}

}  // namespace
}  // namespace halation
