#include <fmt/format.h>

#include "core/parallel.h"
#include "formats/mesh_files.h"

namespace halation {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Ply : public MeshFileTest {
protected:
    Ply() : MeshFileTest("model.ply") {}
};

const std::string ascii = "ply\nformat ascii 1.0\n";
const std::string xyz = "property float x\nproperty float y\nproperty float z\n";
const std::string indices = "property list uchar int vertex_indices\n";
const std::string square = "0 0 0\n1 0 0\n0 1 0\n1 1 0\n";
const std::string one_face =
    ascii + "element vertex 4\n" + xyz + "element face 1\n" + indices + "end_header\n" + square;

// A triangle, and perhaps a quad, after an element of no meaning.
std::string binary_ply(std::endian order, bool with_quad) {
    std::string file = order == std::endian::big ? "ply\nformat binary_big_endian 1.0\n"
                                                 : "ply\nformat binary_little_endian 1.0\n";
    file +=
        "element notes 2\nproperty list ushort char text\nelement vertex 4\nproperty double x\nproperty "
        "float y\n"
        "property int16 z\nproperty uint quality\n";
    file += std::string("element face ") + (with_quad ? "2\n" : "1\n") + indices + "end_header\n";
    file += bytes_of<uint16_t>({1}, order) + "a" + bytes_of<uint16_t>({2}, order) + "bc";
    for (int i = 0; i < 4; ++i) {
        file += bytes_of<double>({double(i % 2)}, order) + bytes_of<float>({i < 2 ? 0.0f : 1.0f}, order) +
                bytes_of<int16_t>({-2}, order) + bytes_of<uint32_t>({70000U + i}, order);
    }
    file += "\3" + bytes_of({0, 1, 2}, order);
    return with_quad ? file + "\4" + bytes_of({0, 1, 3, 2}, order) : file;
}

TEST_F(Ply, ReadsAscii) {
    const Scene scene = read(one_face + "3 0 1 2");
    EXPECT_EQ(corner_positions(scene), unit_triangle());
    EXPECT_EQ(scene.meshes[0].positions.size(), 3U);
    EXPECT_EQ(scene.up, Axis::y);
    EXPECT_THAT(scene.warnings, IsEmpty());
}

TEST_F(Ply, ReadsBothByteOrders) {
    for (const std::endian order : {std::endian::little, std::endian::big}) {
        const Scene scene = read(binary_ply(order, false));
        EXPECT_THAT(corner_positions(scene), ElementsAre(Vec3f(0, 0, -2), Vec3f(1, 0, -2), Vec3f(0, 1, -2)));
        EXPECT_EQ(scene.meshes[0].attributes.at(0).name, "quality");
        EXPECT_THAT(scene.meshes[0].attributes[0].values, ElementsAre(70000, 70001, 70002));
        EXPECT_THAT(scene, warns_of("\"notes\" is left out"));
        EXPECT_THAT(read(binary_ply(order, true)).meshes.at(0).polygon_vertices,
                    ElementsAre(0, 1, 2, 0, 1, 3, 2));
    }
}

TEST_F(Ply, FindsBinaryDataAfterAnyKindOfLineEnd) {
    for (const char* end : {"\n", "\r\n", "\r"}) {
        std::string file;
        for (const char* line : {"ply", "format binary_big_endian 1.0", "element vertex 1",
                                 "property uchar x", "property uchar y", "property uchar z", "end_header"}) {
            file.append(line).append(end);
        }
        const Mesh mesh = read(file + "\n\r\1").meshes.at(0);
        EXPECT_EQ(mesh.origin + Vec3d(mesh.positions.at(0)), Vec3d(10, 13, 1));
    }
}

TEST_F(Ply, ReadsAPointCloudWithEverything) {
    const Scene scene =
        read(ascii + "comment Created in Blender\nelement vertex 1\n" + xyz +
             "property float nx\nproperty float ny\nproperty float nz\nproperty float s\nproperty float t\n"
             "property uchar red\nproperty uchar green\nproperty uchar blue\nproperty uchar alpha\n"
             "element face 0\n" +
             indices + "end_header\n4500000.125 2 3 0 2 0 0.5 0.25 255 102 0 51\n");
    const Mesh& mesh = scene.meshes.at(0);
    EXPECT_THAT(mesh.points, ElementsAre(0));
    EXPECT_EQ(mesh.origin + Vec3d(mesh.positions[0]), Vec3d(4500000.125, 2, 3));
    EXPECT_THAT(mesh.normals, ElementsAre(Vec3f(0, 1, 0)));
    EXPECT_THAT(mesh.uv_sets.at(0), ElementsAre(Vec2f(0.5f, 0.75f)));
    EXPECT_LT(distance(mesh.colors.at(0), Vec4f(1, 0.132868f, 0, 0.2f)), 1e-5f);
    EXPECT_EQ(scene.materials.at(0).alpha_mode, AlphaMode::blend);
    EXPECT_EQ(scene.up, Axis::z);
}

TEST_F(Ply, ReadsStrips) {
    const Scene scene = read(ascii + "element vertex 4\n" + xyz +
                             "element tristrips 1\nproperty list int int vertex_indices\nend_header\n" +
                             square + "9 0 1 2 3 -1 3 3 1 0\n");
    EXPECT_THAT(scene.meshes.at(0).triangles,
                ElementsAre(Triangle{0, 1, 2}, Triangle{2, 1, 3}, Triangle{1, 3, 0}));
}

TEST_F(Ply, GivesEachFaceItsColour) {
    const Mesh mesh = read(ascii + "element vertex 4\n" + xyz + "element face 2\n" + indices +
                           "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n" +
                           square + "3 0 1 2 255 0 0\n3 2 1 3 0 0 255\n")
                          .meshes.at(0);
    const Vec4f red{1, 0, 0, 1};
    const Vec4f blue{0, 0, 1, 1};
    EXPECT_THAT(at_corners(mesh, mesh.colors), ElementsAre(red, red, red, blue, blue, blue));
}

TEST_F(Ply, ReadsOddHeadersAndText) {
    const std::string plain = one_face + "3 0 1 2\n";
    const auto changed = [&](std::string_view from, std::string_view to) {
        return std::string(plain).replace(plain.find(from), from.size(), to);
    };
    for (const std::string& file :
         {in_utf16(plain), changed("ascii", "binary_little_endian"), changed("1 0 0", "1,0 0,0 0,0"),
          changed("element", "comment C:\\scans\\\nelement"), plain + "junk\n"}) {
        EXPECT_EQ(corner_positions(read(file)), unit_triangle()) << file;
    }
}

TEST_F(Ply, FindsWhiteForEveryTypeOfColour) {
    for (const auto& [type, values] :
         std::vector<std::pair<std::string, std::string>>{{"uchar", "255 102 0 0"},
                                                          {"uchar", "255 102 0 1"},
                                                          {"char", "-1 102 0 -1"},
                                                          {"ushort", "65535 26214 0 65535"},
                                                          {"ushort", "255 102 0 255"},
                                                          {"int", "65535 26214 0 255"},
                                                          {"float", "1 0.4 0 1"},
                                                          {"double", "255 102 0 1"}}) {
        const Scene scene =
            read(fmt::format("{0}element vertex 1\n{1}property {2} diffuse_red\nproperty {2} "
                             "diffuse_green\nproperty {2} diffuse_blue\n"
                             "property {2} alpha\nend_header\n0 0 0 {3}\n",
                             ascii, xyz, type, values));
        EXPECT_LT(distance(scene.meshes.at(0).colors.at(0), Vec4f(1, 0.132868f, 0, 1)), 1e-5f)
            << type << values;
    }
}

TEST_F(Ply, ReadsEdges) {
    const std::string header =
        ascii + "element vertex 4\n" + xyz + "element edge 1\nproperty int vertex1\nproperty int vertex2\n";
    const Mesh plain = read(header + "end_header\n" + square + "3 1\n").meshes.at(0);
    EXPECT_THAT(at_line_ends(plain, plain.positions), ElementsAre(Vec3f(1, 1, 0), Vec3f(1, 0, 0)));
    EXPECT_THAT(plain.points, IsEmpty());
    const Mesh red = read(header + "property uchar r\nproperty uchar g\nproperty uchar b\nend_header\n" +
                          square + "3 1 255 0 0\n")
                         .meshes.at(0);
    EXPECT_THAT(at_line_ends(red, red.colors), ElementsAre(Vec4f(1, 0, 0, 1), Vec4f(1, 0, 0, 1)));
    EXPECT_THAT(refusal(header + "end_header\n" + square + "3 4\n"), HasSubstr("edge 0: uses vertex 4"));
}

TEST_F(Ply, DrawsGaussianSplatsAsPoints) {
    const Scene scene = read(ascii + "element vertex 2\n" + xyz +
                             "property float f_dc_0\nproperty float f_dc_1\nproperty float f_dc_2\n"
                             "property float opacity\nend_header\n0 0 0 9 -0.3544908 -9 3\n1 1 1 0 0 0 -6\n");
    EXPECT_THAT(scene, warns_of("splats"));
    EXPECT_THAT(scene.meshes.at(0).positions, ElementsAre(Vec3f(0)));
    EXPECT_LT(distance(scene.meshes[0].colors.at(0), Vec4f(1, 0.132868f, 0, 1)), 1e-5f);
}

// A ribbon of triangles, long enough for many chunks.
constexpr int ribbon_size = 50'000;

Vec3f ribbon_vertex(int i) { return {i / 2, i % 2, 0}; }

std::vector<Vec3f> ribbon_corners() {
    std::vector<Vec3f> corners;
    corners.reserve(3 * ribbon_size);
    for (int i = 0; i < 3 * ribbon_size; ++i) corners.push_back(ribbon_vertex(i / 3 + i % 3));
    return corners;
}

TEST_F(Ply, ReadsALongFileAlikeOnAnyThreadCount) {
    std::string text = fmt::format("{}element vertex {}\n{}element face {}\n{}end_header\n", ascii,
                                   ribbon_size + 2, xyz, ribbon_size, indices);
    for (int i = 0; i < ribbon_size + 2; ++i) text += fmt::format("{} {} 0\r\n\r\n", i / 2, i % 2);
    for (int i = 0; i < ribbon_size; ++i) text += fmt::format("3 {} {} {}\n", i, i + 1, i + 2);
    for (const int threads : {1, 5})
        with_threads(threads, [&] { EXPECT_TRUE(corner_positions(read(text)) == ribbon_corners()); });
    EXPECT_THAT(refusal(text.replace(text.size() - 2, 1, "x")), HasSubstr("line 150013:"));
}

const std::string textured = ascii +
                             "comment TextureFile a.png\ncomment TextureFile b 2.png\nelement vertex 4\n" +
                             xyz + "element face 2\n" + indices +
                             "property list uchar float texcoord\nproperty int texnumber\nend_header\n" +
                             square + "3 0 1 2 6 0 0 1 0 0 1 1\n3 2 1 3 6 0 0 0 0 0 0 0\n";

TEST_F(Ply, GivesEachFaceItsTexture) {
    scratch.write("a.png", "a");
    scratch.write("b 2.png", "b");
    const Scene scene = read(textured);
    const Mesh& mesh = scene.meshes.at(1);
    EXPECT_EQ(corner_positions(scene, 1), unit_triangle());
    EXPECT_THAT(at_corners(mesh, mesh.uv_sets.at(0)), ElementsAre(Vec2f(0, 1), Vec2f(1, 1), Vec2f(0, 0)));
    EXPECT_EQ(
        scene.images.at(scene.materials[mesh.material].color_texture.value_or(Texture{.image = 9}).image)
            .name,
        "b 2.png");
}

TEST_F(Ply, RefusesWithThePlaceAndTheCause) {
    EXPECT_THAT(refusal(one_face + "3 0 1 4\n"),
                HasSubstr("face 0: uses vertex 4, but the file has 4 vertices"));
    EXPECT_THAT(refusal(one_face + "3 0 1 2 3\n"), HasSubstr("line 14: has more values"));
    EXPECT_THAT(refusal(one_face), HasSubstr("cut short after 0 of its 1 rows of \"face\""));
    EXPECT_THAT(refusal(ascii + "element vertex 1\n" + xyz + "end_header\n1,500 1 2\n"),
                HasSubstr("line 8: \"1,500\" has a comma"));
    EXPECT_THAT(refusal(ascii + "element vertex 1\nproperty real x\n"), HasSubstr("line 4: expected a type"));
    EXPECT_THAT(refusal("ply\nformat binary_little_endian 1.0\nelement vertex 9000000000000000000\n" + xyz +
                        "end_header\n123456789012"),
                HasSubstr("cut short after 1 of"));
    EXPECT_THAT(read(one_face + "3 0 1 2\n3 2 1 3\n"), warns_of("more than its header counts"));
}

TEST_F(Ply, SurvivesDamage) {
    EXPECT_EQ(try_damaged_copies(binary_ply(std::endian::little, false)), 0U);
    EXPECT_EQ(try_damaged_copies(binary_ply(std::endian::big, true)), 0U);
    EXPECT_EQ(try_damaged_copies(textured), 1U);  // The last line needs no line break.
}

class Stl : public MeshFileTest {
protected:
    Stl() : MeshFileTest("model.stl") {}
};

std::string binary_stl(std::string remark, uint32_t count = 2,
                       std::array<uint16_t, 2> spare = {0x2020, 0x2020}) {
    remark.resize(80, ' ');
    return remark + bytes_of({count}) + bytes_of<float>({0, 0, -1, 0, 0, 0, 1, 0, 0, 0, 1, 0}) +
           bytes_of({spare[0]}) + bytes_of<float>({0, 0, 0, -0.0f, 1, 0, 1, 0, 0, 1, 1, 0}) +
           bytes_of({spare[1]});
}

const std::string solid =
    "solid left arm\nfacet normal 0 0 -1\n outer loop\n  vertex 0 0 0\n  vertex 1.0e+000 0 0\n"
    "  vertex 0 1 0\n endloop\nendfacet\nendsolid";

TEST_F(Stl, WeldsBinaryFilesWhateverTheirHeaderSays) {
    for (const std::string& file :
         {binary_stl("CAD"), binary_stl("solid part"), binary_stl("solid") + "\r\n", binary_stl("", 0),
          binary_stl("", 1), binary_stl("", UINT32_MAX), binary_stl("") + std::string(100, 0)}) {
        const Scene scene = read(file);
        EXPECT_THAT(scene.meshes.at(0).triangles, ElementsAre(Triangle{0, 1, 2}, Triangle{2, 1, 3}));
        EXPECT_EQ(scene.meshes[0].positions.at(3), Vec3f(1, 1, 0));
        EXPECT_THAT(scene.meshes[0].normals, IsEmpty());
        EXPECT_EQ(scene.up, Axis::z);
    }
}

TEST_F(Stl, ReadsBothConventionsForColour) {
    const Vec4f red{1, 0, 0, 1};
    const Vec4f blue{0, 0, 1, 1};
    const std::string blue_header("COLOR=\0\0\xFF\xFF", 10);
    for (const std::string& file :
         {binary_stl("VisCAM", 2, {0xFC00, 0x801F}), binary_stl(blue_header, 2, {0x001F, 0x8000}),
          binary_stl("COLOR=", 2, {0x801F, 0xFC00})}) {
        const Mesh mesh = read(file).meshes.at(0);
        EXPECT_THAT(at_corners(mesh, mesh.colors), ElementsAre(red, red, red, blue, blue, blue));
    }
    EXPECT_EQ(read(binary_stl(blue_header, 2, {0, 0})).materials.at(0).color, Vec3f(blue));
    EXPECT_EQ(read(binary_stl("", 2, {0xCCCC, 0xCCCC})).materials.at(0).color, Material{}.color);
}

TEST_F(Stl, KeepsSurveyCoordinatesPrecise) {
    const Mesh mesh = read(
                          "solid\nfacet outer loop vertex 4500000.01 0 0 vertex 4500000.02 0 0 vertex "
                          "4500000 0.03 0 endloop endfacet endsolid")
                          .meshes.at(0);
    EXPECT_LT(distance(mesh.origin + Vec3d(mesh.positions.at(1)), Vec3d(4500000.02, 0, 0)), 1e-8);
}

TEST_F(Stl, ReadsOddText) {
    const std::string facets = solid.substr(solid.find("facet"));
    for (const std::string& file : {in_utf16(solid), facets, "solid C:\\parts\\\n" + facets})
        EXPECT_EQ(corner_positions(read(file)), unit_triangle()) << file;
    EXPECT_THAT(read(solid.substr(0, solid.find("endsolid"))), warns_of("may be cut short"));
    EXPECT_THAT(read(solid + "\nsolid leg\n"), warns_of("may be cut short"));
}

TEST_F(Stl, WeldsALongFileAlikeOnAnyThreadCount) {
    const std::vector<Vec3f> corners = ribbon_corners();
    std::string text = "solid\n";
    for (size_t i = 0; i < corners.size(); ++i) {
        text += fmt::format("{}vertex {} {} 0\n{}", i % 3 == 0 ? "facet\nouter loop\n" : "", corners[i].x,
                            corners[i].y, i % 3 == 2 ? "endloop\nendfacet\n" : "");
    }
    for (const int threads : {1, 5}) {
        with_threads(threads, [&] {
            const Scene scene = read(text + "endsolid");
            EXPECT_TRUE(corner_positions(scene) == corners);
            EXPECT_EQ(scene.meshes[0].triangles.back(), (Triangle{49'999, 50'000, 50'001}));
            EXPECT_THAT(scene.warnings, IsEmpty());
        });
    }
    EXPECT_THAT(refusal(text + "end"), HasSubstr("line 350002:"));
}

TEST_F(Stl, ReadsSeveralAsciiSolidsInAnyCase) {
    const Scene scene =
        read(solid +
             " left arm\nSOLID\r\nFACET NORMAL nan nan nan OUTER LOOP\r\nVERTEX 0 0 0 VERTEX 1 0 0 "
             "VERTEX 0 1 0\r\nEND LOOP\r\nENDFACET\r\nENDSOLID\r\n");
    ASSERT_EQ(scene.nodes.size(), 2U);
    EXPECT_EQ(scene.nodes[0].name, "left arm");
    EXPECT_EQ(scene.nodes[1].name, "model");
    for (const size_t mesh : {0, 1}) EXPECT_EQ(corner_positions(scene, mesh), unit_triangle());
}

TEST_F(Stl, RefusesWithThePlaceAndTheCause) {
    EXPECT_THAT(refusal(binary_stl("solid", 3)),
                HasSubstr("byte 184: the file is cut short after 2 of its 3"));
    EXPECT_THAT(refusal("solid\nfacet normal 0 0 1\nouter loop\nvertex 1,500 0 0\n"),
                HasSubstr("line 4: \"1,500\" has a comma"));
    EXPECT_THAT(refusal("<html>"), HasSubstr("line 1: expected \"solid\", but found \"<html>\""));
}

TEST_F(Stl, SurvivesDamageAndTruncation) {
    EXPECT_EQ(try_damaged_copies(binary_stl("solid")), 0U);
    EXPECT_EQ(try_damaged_copies(solid), 2U);  // After "endfacet", with a warning.
}

}  // namespace
}  // namespace halation
