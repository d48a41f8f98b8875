#include <fmt/format.h>

#include "core/parallel.h"
#include "formats/mesh_files.h"

namespace halation {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string three = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

class Obj : public MeshFileTest {
protected:
    Obj() : MeshFileTest("model.obj") {}

    Scene with_library(std::string_view library) {
        for (const char* image : {"a.png", "b 2.png"}) scratch.write(image, "bytes are not decoded yet");
        scratch.write("m.mtl", library);
        return read("mtllib m.mtl\nusemtl Material #25\n" + three + "f 1 2 3\n");
    }
    Scene with_material(const std::string& body) { return with_library("newmtl Material #25\n" + body); }
    Material material(const std::string& body) { return with_material(body).materials.at(0); }
};

TEST_F(Obj, ReadsATriangleHoweverItIsSpelt) {
    for (const std::string& text : std::vector<std::string>{
             three + "f 1 2 3", three + "f -3 -2 -1\n", "f 1 2 3\n" + three, three + "v 9 9 9\nf 1/ 2// 3\n",
             "\xEF\xBB\xBFv 0 0 0\r\n# c:\\\r\nv 1 0 0\r\nv 0 1 0\r\nf 1 \\\r\n 2\\\r\n3\r\n\x1A",
             "v 0 0 0\rv 1 0 0\rv 0 1 0\rs off\rf 1 2 3\r",
             "\tv\t-0. +0 1e-999\n\nv +1E0 .0 0 1 # w\nv 0 1 0#top\nf +1  2 3 # face\n"}) {
        const Scene scene = read(text);
        EXPECT_EQ(corner_positions(scene), unit_triangle()) << text;
        EXPECT_THAT(scene.warnings, IsEmpty()) << text;
        const Mesh& mesh = scene.meshes[0];
        EXPECT_EQ(mesh.positions.size(), 3U);
        EXPECT_EQ(mesh.origin, Vec3d(0));
        EXPECT_TRUE(mesh.normals.empty() && mesh.uv_sets.empty() && mesh.polygon_sizes.empty());
        EXPECT_EQ(scene.nodes.at(0).name, "model");
    }
}

TEST_F(Obj, MixesFormsOfCornerAndFlipsV) {
    const Mesh mesh = read(three + "vt 0.5 0.25\nvn 0 0 2\nf 1/1/1 2//1 3/1\nf 1/1/1 2 3/-1\n").meshes.at(0);
    EXPECT_EQ(mesh.positions.size(), 4U);
    const Vec2f uv{0.5f, 0.75f};
    const Vec3f up{0, 0, 1};
    EXPECT_THAT(at_corners(mesh, mesh.uv_sets.at(0)), ElementsAre(uv, Vec2f(0), uv, uv, Vec2f(0), uv));
    EXPECT_THAT(at_corners(mesh, mesh.normals), ElementsAre(up, up, Vec3f(0), up, Vec3f(0), Vec3f(0)));
}

TEST_F(Obj, TurnsOverATriangleThatOpposesAllItsNormals) {
    EXPECT_EQ(corner_positions(read(three + "vn 0 0 1\nf 1//1 3//1 2//1\n")), unit_triangle());
    EXPECT_EQ(corner_positions(read(three + "vn 0 0 1\nvn 0 0 -1\nf 1//1 2//2 3//2\n")), unit_triangle());
}

TEST_F(Obj, KeepsPolygons) {
    const Mesh mesh = read(three + "v 1 1 0\nf 1 2 4 3\nf 1 2 3\n").meshes.at(0);
    EXPECT_EQ(mesh.triangles.size(), 3U);
    EXPECT_THAT(mesh.polygon_sizes, ElementsAre(4, 3));
    EXPECT_THAT(mesh.polygon_vertices, ElementsAre(0, 1, 3, 2, 0, 1, 2));
}

TEST_F(Obj, MakesAMeshForEachObjectAndMaterial) {
    const std::string face = "f 1 2 3\n";
    const Scene scene = read(three + "o left arm\ng x\nusemtl a\n" + face + "usemtl b\n" + face +
                             "g y\nusemtl a\n" + face + "o unused\no leg\n" + face);
    ASSERT_EQ(scene.nodes.size(), 2U);
    EXPECT_EQ(scene.nodes[0].name, "left arm");
    EXPECT_THAT(scene.nodes[0].meshes, ElementsAre(0, 1));
    EXPECT_EQ(scene.meshes[0].triangles.size(), 2U);
    EXPECT_EQ(scene.meshes[2].material, scene.meshes[0].material);
    EXPECT_EQ(read(three + "g x\n" + face + "g y\n" + face).nodes.at(1).name, "y");
}

TEST_F(Obj, AnObjectFromBlenderDoesNotInheritAMaterial) {
    const Scene scene = read("# Blender 3.4.1\n" + three + "o a\nusemtl gold\nf 1 2 3\no b\nf 1 2 3\n");
    EXPECT_NE(scene.meshes.at(1).material, scene.meshes[0].material);
}

TEST_F(Obj, ReadsPointsAndSrgbColours) {
    for (const char* text : {"v 0 0 0 1 0.4 0\nv 1 1 1\n", "v 0 0 0 255 102 0\nv 1 1 1\n"}) {
        const Scene scene = read(text);
        const Mesh& mesh = scene.meshes.at(0);
        EXPECT_THAT(mesh.points, ElementsAre(0, 1));
        EXPECT_LT(distance(mesh.colors.at(0), Vec4f(1, 0.132868f, 0, 1)), 1e-5f);
        EXPECT_EQ(mesh.colors.at(1), Vec4f(1));
        EXPECT_EQ(scene.materials.at(0).color, Vec3f(1));
    }
    EXPECT_THAT(read(three + "p 2\n").meshes.at(0).positions, ElementsAre(Vec3f(1, 0, 0)));
}

TEST_F(Obj, ReadsZBrushColoursAndRejectsNormalsInTheirPlace) {
    const Mesh mesh = read(three + "#MRGB ffff000000ffffff\n#MRGB ff0000ff\nf 1 2 3\n").meshes.at(0);
    EXPECT_THAT(mesh.colors, ElementsAre(Vec4f(1, 0, 0, 1), Vec4f(1), Vec4f(0, 0, 1, 1)));
    EXPECT_THAT(read(three + "#MRGB ffff0000\n"), warns_of("not one for each vertex"));
    EXPECT_THAT(read("v 0 0 0 0 0 -1\n").meshes.at(0).colors, IsEmpty());
}

TEST_F(Obj, ReadsPolylinesBesideFaces) {
    const Mesh mesh = read(three + "v 5 5 5\nvn 0 0 1\nf 1//1 2//1 3//1\nl 4 1 -3\n").meshes.at(0);
    EXPECT_EQ(at_corners(mesh, mesh.positions), unit_triangle());
    EXPECT_THAT(at_line_ends(mesh, mesh.positions),
                ElementsAre(Vec3f(5), Vec3f(0), Vec3f(0), Vec3f(1, 0, 0)));
}

TEST_F(Obj, SmoothsWithinGroupsOnly) {
    const std::string tent = three + "v 0 0 1\n";
    const Vec3f y{0, 1, 0};
    const Vec3f z{0, 0, 1};
    const Vec3f none{0};
    const auto normals = [&](const std::string& faces) {
        const Mesh mesh = read(tent + faces).meshes.at(0);
        return at_corners(mesh, mesh.normals);
    };
    EXPECT_THAT(normals("s 1\nf 1 2 3\ns 2\nf 2 1 4\n"), ElementsAre(z, z, z, y, y, y));
    const auto both =
        testing::Truly([](Vec3f n) { return distance(n, Vec3f(0, 0.707107f, 0.707107f)) < 1e-6f; });
    EXPECT_THAT(normals("s 7\nf 1 2 3\nf 2 1 4\ns off\nf 1 3 4\n"),
                ElementsAre(both, both, z, both, both, y, none, none, none));
    EXPECT_TRUE(read(tent + "s off\nf 1 2 3\n").meshes.at(0).flat);
    for (const char* silent : {"", "s 1\n"}) {
        const Mesh mesh = read(tent + silent + "f 1 2 3\n").meshes.at(0);
        EXPECT_TRUE(!mesh.flat && mesh.normals.empty());
    }
}

TEST_F(Obj, ReadsTextAsWindowsSavesIt) {
    for (const std::endian order : {std::endian::little, std::endian::big}) {
        scratch.write("m.mtl", in_utf16("newmtl gr\xFCn\nKd 0 1 0\n", order));
        const Scene scene = read(in_utf16("mtllib m.mtl\nusemtl gr\xFCn\n" + three + "f 1 2 3", order));
        EXPECT_EQ(corner_positions(scene), unit_triangle());
        EXPECT_EQ(scene.materials.at(0).name, "gr\u00FCn");
        EXPECT_EQ(scene.materials[0].color, Vec3f(0, 1, 0));
    }
    // In Shift JIS, the last byte of this name is a backslash.
    scratch.write("m.mtl", "newmtl \x95\\\nKd 0 1 0\n");
    const Scene legacy = read("mtllib m.mtl\nusemtl \x95\\\n" + three + "f 1 2 3");
    EXPECT_EQ(corner_positions(legacy), unit_triangle());
    EXPECT_EQ(legacy.materials.at(0).color, Vec3f(0, 1, 0));

    const Scene german = read("v -1,250 0,5 1,5e1\n");
    EXPECT_EQ(german.meshes.at(0).origin + Vec3d(german.meshes[0].positions.at(0)), Vec3d(-1.25, 0.5, 15));
    EXPECT_THAT(german, warns_of("decimal points"));
    EXPECT_THAT(read("# 1,5 2,5 3,5\no 1,5\n" + three).warnings, IsEmpty());
}

TEST_F(Obj, GivesEachCornerItsOwnValuesHoweverTheyAreNumbered) {
    std::mt19937 random(3);
    constexpr uint32_t count = 300;
    std::string text;
    for (uint32_t i = 1; i <= count; ++i) text += fmt::format("v {0} 0 0\nvt {0} 1\n", i);
    std::vector<std::vector<Vec2f>> expected;
    for (const int faces : {1, 5, 2000}) {
        text += fmt::format("o {}", faces);
        expected.emplace_back();
        for (int corner = 0; corner < 3 * faces; ++corner) {
            const uint32_t position = 1 + random() % count;
            const uint32_t uv = 1 + (7 * position + random() % 2) % count;
            text += fmt::format("{} {}/{}", corner % 3 == 0 ? "\nf" : "", position, uv);
            expected.back().emplace_back(position, uv);
        }
        text += "\n";
    }
    const Scene scene = read(text);
    for (size_t i = 0; i < expected.size(); ++i) {
        const Mesh& mesh = scene.meshes.at(i);
        std::vector<Vec2f> pairs;
        pairs.reserve(mesh.positions.size());
        for (size_t v = 0; v < mesh.positions.size(); ++v)
            pairs.emplace_back(mesh.positions[v].x, mesh.uv_sets.at(0)[v].x);
        EXPECT_TRUE(at_corners(mesh, pairs) == expected[i]);
        EXPECT_LE(pairs.size(), 2 * count);
    }
}

TEST_F(Obj, KeepsSurveyCoordinatesPrecise) {
    const Mesh mesh =
        read("v 500000.01 4500000 9\nv 500000.02 4500000 9\nv 500000 4500000.03 9\nf 1 2 3\n").meshes.at(0);
    EXPECT_LT(distance(mesh.origin + Vec3d(mesh.positions[2]), Vec3d(500000, 4500000.03, 9)), 1e-8);
}

TEST_F(Obj, WarnsOfWhatItLeavesOut) {
    const std::string good = three + "f 1 2 3\n";
    for (const auto& [extra, warning] :
         std::vector<std::pair<std::string, std::string>>{{"cstype bezier\n", "free-form"},
                                                          {"f 1 2\n", "fewer than three"},
                                                          {"v nan 0 0\nf 1 2 4\n", "NaN"},
                                                          {"v 1.#QNAN -1.#IND00 0\nf 1 2 4 3\n", "NaN"},
                                                          {"v 1e60 0 0\nf 1 2 4\n", "infinite"},
                                                          {"zap 1\n", "\"zap\""},
                                                          {"usemtl x\nf 1 2 3\n", "\"x\" is not defined"},
                                                          {"mtllib gone.mtl\n", "gone.mtl"}}) {
        const Scene scene = read(good + extra);
        EXPECT_THAT(scene, warns_of(warning));
        EXPECT_EQ(corner_positions(scene), unit_triangle()) << extra;
    }
    EXPECT_THAT(read(three + "f 1//1 2//1 3//1\n"), warns_of("normals, but the file has none"));
}

TEST_F(Obj, RefusesWithTheLineAndTheCause) {
    EXPECT_THAT(refusal(three + "f 1 2 4\n"),
                HasSubstr("model.obj: line 4: uses vertex 4, but the file has 3"));
    EXPECT_THAT(refusal(three + "f 0 1 2\n"), HasSubstr("count from 1"));
    EXPECT_THAT(refusal(three + "f -4 1 2\n"), HasSubstr("only 3 come before"));
    EXPECT_THAT(refusal(three + "f 1 2 2.5\n"), HasSubstr("line 4: expected a space"));
    EXPECT_THAT(refusal("v 1,500 2,500 3\n"), HasSubstr("line 1: \"1,500\" has a comma"));
    EXPECT_THAT(refusal("v 1,2,3\n"), HasSubstr("has a comma"));
    EXPECT_THAT(refusal(three + "cstype bspline\nsurf 0 1 0 1 1 2 3\n"), HasSubstr("only free-form"));
    EXPECT_THAT(refusal("v 1 2\nv 1 2 3\n"), HasSubstr("line 1: expected a number, but the line ends"));
    EXPECT_THAT(refusal(std::string("v\0 \0001\0", 6)), HasSubstr("UTF-16"));
    EXPECT_THAT(refusal("version https://git-lfs.github.com/spec/v1\n"), HasSubstr("Git LFS pointer"));
    EXPECT_THAT(refusal(""), HasSubstr("no vertices"));
    for (const char* cut : {"v 1 2", "vt 0.5", "f 1 2", "f 1/1 2/1 3", "f 1/1 2/1 3/"}) {
        EXPECT_THAT(refusal(three + "vt 0 0\n" + cut), HasSubstr("cut short")) << cut;
    }
}

TEST_F(Obj, ReadsALongFileAlikeOnAnyThreadCount) {
    constexpr int count = 20'000;
    std::string text;
    std::vector<Vec3f> expected;
    for (int i = 0; i < count; ++i) {
        text +=
            fmt::format("v {0} 0 0\r\nv {0} 1 0\r\nv {0} 0 1\r\nf -3 \\\r\n-2 \\\r\n{1}\r\n", i, 3 * i + 3);
        expected.insert(expected.end(), {{i, 0, 0}, {i, 1, 0}, {i, 0, 1}});
    }
    for (const int threads : {1, 5}) {
        with_threads(threads, [&] { EXPECT_TRUE(corner_positions(read(text)) == expected); });
    }
    EXPECT_THAT(refusal(text + "v x\n"), HasSubstr("line 120001:"));
}

TEST_F(Obj, FindsLibrariesWithSpacesInTheirNames) {
    scratch.write("a.mtl", "newmtl a\nKd 1 0 0\n");
    scratch.write("my b.mtl", "newmtl b\nKd 0 1 0\n");
    const Scene scene = read(three + "usemtl a\nf 1 2 3\nusemtl b\nf 1 2 3\nmtllib a.mtl my b.mtl\n");
    EXPECT_THAT(scene.warnings, IsEmpty());
    EXPECT_EQ(scene.materials.at(1).color, Vec3f(0, 1, 0));
    scratch.write("model.mtl", "newmtl a\nKd 0 0 1\n");
    EXPECT_EQ(read("mtllib old name.mtl\nusemtl a\n" + three + "f 1 2 3\n").materials.at(0).color,
              Vec3f(0, 0, 1));
    EXPECT_EQ(read("usemtl a\n" + three + "f 1 2 3\n").materials.at(0).color, Vec3f(0, 0, 1));
    scratch.write("part #2.mtl", "newmtl a\nmap_Kd Map #3.png\n");
    scratch.write("Map #3.png", "image");
    EXPECT_EQ(read("mtllib part #2.mtl # new\nusemtl a\n" + three + "f 1 2 3\n").images.size(), 1U);
}

TEST_F(Obj, ConvertsPhongMaterials) {
    const Material lamp = material("Kd 0.5 0.25 0 # orange\nKs 0 0 0\nNs 30\nKe 17 12 4\n");
    EXPECT_EQ(lamp.color, Vec3f(0.5f, 0.25f, 0));
    EXPECT_EQ(lamp.specular, 0);
    EXPECT_FLOAT_EQ(lamp.roughness, 0.5f);
    EXPECT_EQ(lamp.emission, Vec3f(17, 12, 4));
    EXPECT_EQ(material("Ns 30\nPr 0.75\n").roughness, 0.75f);
    const Material varnished = material("Pc 0.5\nPcr 0.25\n");
    EXPECT_TRUE(varnished.clearcoat == 0.5f && varnished.clearcoat_roughness == 0.25f);
    const Material satin = material("Ps 0.5\naniso 0.75\nanisor 0.25\n");
    EXPECT_TRUE(satin.sheen_color == Vec3f(0.5f) && satin.anisotropy == 0.75f);
    EXPECT_FLOAT_EQ(satin.anisotropy_rotation, glm::radians(90.f));
    EXPECT_THAT(with_material("Kd 1,1,1\n"), warns_of("m.mtl: line 2: \"1,1,1\" has a comma"));
    EXPECT_EQ(material("Kd 0,5 0,25 1,000\n").color, Vec3f(0.5f, 0.25f, 1));

    const Material mirror = material("Kd 0.01\nKs 0.9 0.8 0.7\nillum 5\n");
    EXPECT_TRUE(mirror.metallic == 1 && mirror.roughness == 0 && mirror.color == Vec3f(0.9f, 0.8f, 0.7f));
    const Material glass = material("Kd 0.01\nKs 0.3\nNi 2.5\nillum 7\n");
    EXPECT_TRUE(glass.solid && glass.transmission == 1 && glass.ior == 2.5f);
    EXPECT_EQ(material("Kd 0.5\nKs 0.5\nillum 3\n").metallic, 0);
    EXPECT_EQ(material("illum 4\nKd 0\nKs 0.5\nTf 1 1 1\n").alpha_mode, AlphaMode::opaque);

    const Material gold =
        with_library(
            "# Blender MTL File\nnewmtl Material #25\nNs 250\nKa 0.75\nKd 1 0.5 0\nKs 0.5\nillum 3\n")
            .materials.at(0);
    EXPECT_TRUE(gold.metallic == 0.75f && gold.roughness == 0.5f && gold.color == Vec3f(1, 0.5f, 0));
}

TEST_F(Obj, ReadsOpacityAsExportersMeanIt) {
    EXPECT_EQ(material("Tr 0.25\n").alpha, 0.75f);
    EXPECT_EQ(material("d 0.5\nTr 1\n").alpha, 0.5f);
    for (const char* hidden : {"Tr 1.0\n", "d 0\n"}) {
        const Scene scene = with_material(hidden);
        EXPECT_TRUE(scene.materials[0].alpha == 1 && scene.materials[0].alpha_mode == AlphaMode::opaque);
        EXPECT_THAT(scene, warns_of("opaque"));
    }
    EXPECT_TRUE(material("map_Kd a.png\nmap_d b 2.png\n").alpha_from_grey);
    EXPECT_FALSE(material("map_Kd a.png\nmap_d a.png\n").alpha_from_grey);
}

TEST_F(Obj, ReadsMapsAndTheirOptions) {
    const Material mapped = material(
        "Kd 0 0 0\nmap_kd -blendu on -s 2 4 -o 0.5 0.25 0 -mm 0 1 -clamp on b 2.png\n"
        "map_Bump a.png -bm 0.5\nmap_Ke \"b 2.png\"\nmap_Pm a.png\n");
    ASSERT_TRUE(mapped.color_texture && mapped.normal_texture && mapped.emission_texture);
    EXPECT_TRUE(mapped.color == Vec3f(1) && mapped.emission == Vec3f(1) && mapped.metallic == 1);
    const Texture texture = mapped.color_texture.value_or(Texture{});
    EXPECT_EQ(texture.wrap_v, Wrap::clamp);
    EXPECT_EQ(mapped.normal_scale, 0.5f);
    // The file's (1, 0.25) goes to (2.5, 1.25); both are flipped here.
    EXPECT_EQ(texture.uv_transform * Vec3f(1, 0.75f, 1), Vec2f(2.5f, -0.25f));
    EXPECT_EQ(material("Kd 0.8 0.8 0.8\nmap_Kd a.png\n").color, Vec3f(1));
    EXPECT_EQ(material("Kd 1 0.5 0\nmap_Kd a.png\n").color, Vec3f(1, 0.5f, 0));
    EXPECT_EQ(material("Kd 0 0 0\nmap_Kd lost.png\n").color, Material{}.color);
    EXPECT_THAT(with_material("newmtl unused\nmap_Kd lost.png\n").warnings, IsEmpty());
}

TEST_F(Obj, ReadsBlendersMapsAndWarnsOfOthers) {
    const std::string library = "newmtl Material #25\nmap_Ns a.png\nmap_refl a.png\n";
    const Scene blender = with_library("# Blender 3.4.1 MTL File\n" + library);
    EXPECT_TRUE(blender.materials.at(0).roughness_texture && blender.materials[0].metallic_texture);
    EXPECT_THAT(blender.warnings, IsEmpty());
    EXPECT_THAT(with_library(library).warnings, ElementsAre(HasSubstr("shininess"), HasSubstr("reflection")));
    EXPECT_THAT(with_material("map_Ka a.png\nmap_Kd a.png\n").warnings, IsEmpty());
    EXPECT_THAT(with_material("Kd 255 128 0\n"), warns_of("0 to 255"));
}

TEST_F(Obj, SurvivesDamage) {
    const std::string library =
        "newmtl a\nKd 0.5 0.1 1e3\nNs 9\nd 0.5\nillum 7\nmap_Kd -s 1 2 3 -o 1e38 9 a.png\nbump -bm 2 a.png\n";
    scratch.write("a.png", "image");
    scratch.write("m.mtl", library);
    const std::string text = "mtllib m.mtl\n" + three +
                             "v 0.2 0.2 1e1 1 0 0\nvt 0 1\nvn 0 0 1\no a\nusemtl a\n"
                             "f 1/1/1 2/1/1 4/1/1 3/1/1\no b\nf -1//1 \\\n-2//1 -3//1\np 1 2\ns 2\nl 1 2 4\n";
    EXPECT_LT(try_damaged_copies(text), text.size());
    read(text);
    EXPECT_EQ(try_damaged_copies("m.mtl", library), library.size());
}

}  // namespace
}  // namespace halation
