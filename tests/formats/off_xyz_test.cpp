#include <fmt/format.h>

#include "formats/mesh_files.h"

namespace halation {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const Vec4f red(1, 0, 0, 1), green(0, 1, 0, 1), blue(0, 0, 1, 1);

struct Off : MeshFileTest {
    Off() : MeshFileTest("model.off") {}
};

TEST_F(Off, ReadsEverySpellingOfOneTriangle) {
    for (const std::string header :
         {"OFF\n3 1 0\n", "OFF3 1 0\n", "OFF 3 1 3\n", "3 1 0\n", "OFF\n3 1\n", "nOFF\n3\n3 1 0\n",
          "\xEF\xBB\xBF# by hand\r\nOFF # keyword\r\n\r\n3 1 0\r\n"}) {
        const Scene scene = read(header + "0 0 0\n1 0 0 # second\n0 1e0 0\n3 0 1 2");
        EXPECT_EQ(corner_positions(scene), unit_triangle()) << header;
        EXPECT_THAT(scene.warnings, IsEmpty()) << header;
    }
    EXPECT_EQ(corner_positions(read("4OFF\n3 1 0\n0 0 0 1\n2 0 0 2\n0 4 0 4\n3 0 1 2\n")), unit_triangle());
    EXPECT_EQ(corner_positions(read("nOFF 2\n3 1 0\n0 0\n1 0\n0 1\n3 0 1 2\n")), unit_triangle());
}

TEST_F(Off, ReadsNormalsColorsAndTextureCoordinates) {
    for (const std::string_view vertex : {"0 0 1 255 0 0 255", "0 0 1 1.0 0.0 0.0", "255 0 0 255 0 0 1"}) {
        const Mesh mesh =
            read(fmt::format("STCNOFF\n3 1 0\n0 0 0 {0} 0 0\n1 0 0 {0} 1 0\n0 1 0 {0} 0 0.25\n3 0 1 2\n",
                             vertex))
                .meshes.at(0);
        EXPECT_THAT(mesh.normals, ElementsAre(Vec3f(0, 0, 1), Vec3f(0, 0, 1), Vec3f(0, 0, 1))) << vertex;
        EXPECT_THAT(mesh.colors, ElementsAre(red, red, red)) << vertex;
        EXPECT_THAT(mesh.uv_sets.at(0), ElementsAre(Vec2f(0, 1), Vec2f(1, 1), Vec2f(0, 0.75)));
    }
}

TEST_F(Off, ColorsFacesAndLeavesTheOthersGrey) {
    const Mesh mesh =
        read("OFF\n4 3 0\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n4 0 1 2 3 0 255 0 255\n3 0 1 2\n3 0 2 3 0 0 255\n")
            .meshes.at(0);
    const Vec4f grey(Material().color, 1);
    EXPECT_THAT(at_corners(mesh, mesh.colors),
                ElementsAre(green, green, green, green, green, green, grey, grey, grey, blue, blue, blue));
    EXPECT_THAT(read("OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2 7\n"), warns_of("colour map"));
}

TEST_F(Off, WithoutFacesIsAPointCloud) {
    EXPECT_THAT(read("OFF\n2 0 0\n0 0 0\n1 2 3\n").meshes.at(0).points, ElementsAre(0, 1));
}

TEST_F(Off, NamesTheCause) {
    const std::string start = "OFF\n3 2 0\n0.0 0 0\n1.0 0 0\n0.0 1 0\n";
    EXPECT_THAT(refusal(start + "3 0 1 3\n"), HasSubstr("line 6: face 0 uses vertex 3, but the file has 3"));
    EXPECT_THAT(refusal(start + "3 0 1 2\n"), HasSubstr("cut short after 1 of its 2 faces"));
    EXPECT_THAT(refusal(start + "3 0 1 2.5\n"), HasSubstr("found \"2.5\""));
    EXPECT_THAT(refusal("OFF\n200000000 1 0\n0 0 0\n"), HasSubstr("too few bytes for 200000000 vertices"));
    EXPECT_THAT(refusal("OFF BINARY\n"), HasSubstr("binary OFF"));
    EXPECT_THAT(read(start + "3 0 1 2\n3 0 1 2\n3 0 1 2\n"), warns_of("line 8 and the rest"));
}

struct Xyz : MeshFileTest {
    Xyz() : MeshFileTest("cloud.xyz") {}
    Mesh cloud(std::string_view content) { return read(content).meshes.at(0); }
};

TEST_F(Xyz, ReadsEverySpellingOfTwoPoints) {
    for (const std::string_view text :
         {"1.5 2 3\n4 5 -6\n", "  1.5\t2\t3 \r\n\r\n+4\t5\t-6e0", "1.5,2,3\n4,5,-6\n",
          "1.5, 2 , 3,\n,,\n4, 5, -6,\n", "1,5;2;3\n4;5;-6\n", "1,5 2 3\n4 5 -6\n",
          "\"1,5\",\"2\",\"3\"\n\"4\",\"5\",\"-6\"\n", "2\n1.5 2 3\n4 5 -6\n", "1\n1.5 2 3\n1\n4 5 -6\n",
          "//X,Y,Z\n2\n1.5,2,3\n4,5,-6\n", "Scan 2024 05 17\n# x y z\n1.5 2 3 # first\n4 5 -6\n",
          "id,z,x,y\n7,3,1.5,2\n9,-6,4,5\n", "P1,1.5,2,3,tree\nP2,4,5,-6,kerb\n",
          "Northing (m);Easting (m);Elevation (m)\n2;1.5;3\n5;4;-6\n"}) {
        const Scene scene = read(text);
        EXPECT_THAT(scene.meshes.at(0).positions, ElementsAre(Vec3f(1.5, 2, 3), Vec3f(4, 5, -6))) << text;
        EXPECT_THAT(scene.meshes.at(0).points, ElementsAre(0, 1));
        EXPECT_THAT(scene.warnings, IsEmpty()) << text;
    }
}

TEST_F(Xyz, ReadsUtf16) {
    std::string wide = "\xFF\xFE";
    for (const char c : std::string_view("1,5\t2\t3\r\n4\t5\t-6\r\n")) wide += {c, '\0'};
    EXPECT_THAT(cloud(wide).positions, ElementsAre(Vec3f(1.5, 2, 3), Vec3f(4, 5, -6)));
}

TEST_F(Xyz, TellsColorsFromNormalsAndIntensity) {
    const Mesh normals = cloud("0 0 0 0 0 1\n5 0 0 0 -1 0\n");
    EXPECT_THAT(normals.normals, ElementsAre(Vec3f(0, 0, 1), Vec3f(0, -1, 0)));
    EXPECT_THAT(normals.colors, IsEmpty());
    for (const std::string_view text :
         {"0 0 0 255 0 0\n5 0 0 0 0 255\n", "0 0 0 -1200 255 0 0\n5 0 0 17 0 0 255\n",
          "0 0 0 255 0 0 0.3 0.6 0.8 0\n5 0 0 0 0 255 0.7 0 0 -1\n",
          "x y z Red Green Blue\n0 0 0 65535 0 0\n5 0 0 0 0 65535\n"})
        EXPECT_THAT(cloud(text).colors, ElementsAre(red, blue)) << text;
    EXPECT_THAT(load(scratch.write("a.xyzrgb", "0 0 0 1 0 0\n5 0 0 0 0 1\n")).meshes.at(0).colors,
                ElementsAre(red, blue));
    EXPECT_THAT(load(scratch.write("a.pts", "2\n0 0 0 9 255 0 0\n5 0 0 9 0 0 255\n")).meshes.at(0).colors,
                ElementsAre(red, blue));

    const Attribute intensity = cloud("0 0 0 0.5\n5 0 0 9\n").attributes.at(0);
    EXPECT_EQ(intensity.name, "intensity");
    EXPECT_THAT(intensity.values, ElementsAre(0.5, 9));
    EXPECT_THAT(read("0 0 0 9 200 190 180\n5 0 0 250 20 30 30\n"), warns_of("columns 5 to 7"));
    EXPECT_THAT(read("0 0 0 200 190 180 255\n5 0 0 20 30 30 255\n"), warns_of("columns 4 to 6"));
}

TEST_F(Xyz, KeepsALargeNumberedSurveyPreciseAndInOrder) {
    std::string text;
    constexpr int count = 20'000;
    for (int i = 0; i < count; ++i)
        text += fmt::format("{} {:.3f} 4500000.125 128\n", i + 1, 500'000 + i * 0.001);
    const Mesh mesh = cloud(text);
    ASSERT_EQ(mesh.positions.size(), count);
    for (int i = 0; i < count; ++i) {
        const Vec3d expected(500'000 + i * 0.001, 4500000.125, 128);
        ASSERT_LT(distance(mesh.origin + Vec3d(mesh.positions[i]), expected), 1e-5) << i;
    }
    EXPECT_THAT(refusal(text + "1 2 x 4\n"), HasSubstr("line 20001: expected a number, but found \"x\""));
}

TEST_F(Xyz, NamesTheCause) {
    for (const std::string_view molecule :
         {"2\nHCl\nH 0 0 0\nCl 0 0 1.27\n", "2\n\n1 0 0 0\n17 0 0 1.27\n", "1\n-0.5\nH 0 0 0\n"})
        EXPECT_THAT(refusal(molecule), HasSubstr("chemistry")) << molecule;
    EXPECT_THAT(refusal("3\n0 0 0\n1 1 1\n"), HasSubstr("cut short after 2 of its 3 points"));
    EXPECT_THAT(refusal("0 0 0\n1 1\n"), HasSubstr("line 2: expected 3 numbers"));
    EXPECT_THAT(refusal("0,0,0\n1,,1,1\n"), HasSubstr("line 2: expected a number"));
    EXPECT_THAT(refusal("1.500,5;2;3;4\n1.501,5;2;3;4\n"), HasSubstr("line 1: expected x, y and z"));
    EXPECT_THAT(read("n/a 0 0\n1 1 1\n"), warns_of("taken as a title"));
    EXPECT_THAT(refusal("hello\n"), HasSubstr("has no points"));
    EXPECT_THAT(read("0 0 0\nnan nan nan\n"), warns_of("NaN"));
}

}  // namespace
}  // namespace halation
