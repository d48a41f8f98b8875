#include <halation/transform.h>

#include <fmt/format.h>

#include "animate/pose.h"
#include "formats/mesh_files.h"
#include "support/zip.h"

namespace halation {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::string_view plain_triangle = R"(<triangle v1="0" v2="1" v3="2"/>)";
constexpr std::string_view first_item = R"(<item objectid="1"/>)";

std::string object(std::string_view attributes, std::string_view triangles = plain_triangle,
                   std::string_view more = "") {
    return fmt::format(
        R"(<object {}>{}<mesh><vertices><vertex x="0" y="0" z="0"/><vertex z="0" y="0" x=" +1 "></vertex>)"
        R"(<vertex x='0' y='1e0' z='0'/></vertices><triangles>{}</triangles></mesh></object>)",
        attributes, more, triangles);
}

std::string model(std::string_view resources, std::string_view items = first_item,
                  std::string_view attributes = "") {
    return fmt::format("<model {}><resources>{}</resources><build>{}</build></model>", attributes, resources,
                       items);
}

std::string package(const std::string& root, ZipParts others = {}) {
    others.emplace_back(
        "_rels/.rels",
        R"(<Relationships><Relationship Target="/3D/Main%20Part.model" Type="x/3dmodel"/></Relationships>)");
    others.emplace_back("3D/main part.model", root);
    return zip_of(others);
}

std::vector<Vec3d> world_corners(const Scene& scene) {
    std::vector<Vec3d> corners;
    for (const Instance& instance : rest_pose(scene).instances) {
        for (const Vec3f& corner : corner_positions(scene, instance.mesh))
            corners.push_back(transform_point(instance.to_world, corner));
    }
    return corners;
}

struct ThreeMf : MeshFileTest {
    ThreeMf() : MeshFileTest("model.3mf") {}
};

TEST_F(ThreeMf, PlacesComponentsFromOtherPartsAsInstances) {
    const std::string group =
        R"(<object id="1" name="A &amp; B"><components><component q:path="/3D/o.model" objectid="1" )"
        R"(transform="0 1 0 -1 0 0 0 0 1 4 0 0"/></components></object>)";
    const Scene scene = read(package(
        model(group, R"(<item objectid="1"/><item objectid="1" transform="2 0 0 0 2 0 0 0 2 0 0 7"/>)",
              R"(xmlns:q="x/production/2015/06" requiredextensions="q")"),
        {{"3D/o.model", model(object(R"(id="1")") + object(R"(id="2")"), "")}}));
    EXPECT_THAT(world_corners(scene), ElementsAre(Vec3d(4, 0, 0), Vec3d(4, 1, 0), Vec3d(3, 0, 0),
                                                  Vec3d(8, 0, 7), Vec3d(8, 2, 7), Vec3d(6, 0, 7)));
    EXPECT_EQ(scene.meshes.size(), 1);
    EXPECT_EQ(scene.nodes.at(1).name, "A & B");
    EXPECT_EQ(scene.up, Axis::z);
    EXPECT_THAT(scene.warnings, IsEmpty());
}

TEST_F(ThreeMf, ReadsMaterialsColorsAndTextures) {
    const std::string groups = R"(
        <basematerials id="2"><base name="red" displaycolor="#FF0000"/><base name="mist" displaycolor="#0000ff33"/></basematerials>
        <m:colorgroup id="3"><m:color color="#00FF00"/><m:color color="#FFFFFF33"/></m:colorgroup>
        <m:texture2d id="4" path="/3D/t.png" tilestyleu="mirror" tilestylev="clamp"/>
        <m:texture2dgroup id="5" texid="4"><m:tex2coord u="0" v="0"/><m:tex2coord u="1" v="0.25"/></m:texture2dgroup>
        <m:compositematerials id="6" matid="2" matindices="0 1"><m:composite values="0.75 0.25"/></m:compositematerials>
        <m:multiproperties id="7" pids="2 3"><m:multi pindices="0 1"/></m:multiproperties>)";
    std::string triangles;
    for (const std::string_view properties :
         {"", R"(p1="1")", R"(pid="3" p1="0" p2="1" p3="0")", R"(pid="5" p1="0" p2="1" p3="1")",
          R"(pid="6" p1="0")", R"(pid="7" p1="0")", R"(pid="3" p1="2")"})
        triangles += fmt::format(R"(<triangle v1="0" v2="1" v3="2" {}/>)", properties);
    const Scene scene = read(
        package(model(groups + object(R"(id="1" pid="2" pindex="0")", triangles)), {{"3D/t.png", "image"}}));
    ASSERT_EQ(scene.meshes.size(), 7);
    const auto material = [&](size_t mesh) { return scene.materials.at(scene.meshes[mesh].material); };
    EXPECT_EQ(material(0).color, Vec3f(1, 0, 0));
    EXPECT_EQ(material(1).name, "mist");
    EXPECT_FLOAT_EQ(material(1).alpha, 0.2f);
    EXPECT_THAT(at_corners(scene.meshes[2], scene.meshes[2].colors),
                ElementsAre(Vec4f(0, 1, 0, 1), Vec4f(1), Vec4f(0, 1, 0, 1)));
    EXPECT_THAT(at_corners(scene.meshes[3], scene.meshes[3].uv_sets.at(0)),
                ElementsAre(Vec2f(0, 1), Vec2f(1, 0.75), Vec2f(1, 0.75)));
    EXPECT_EQ(material(3).color_texture.value().wrap_u, Wrap::mirror);
    EXPECT_EQ(scene.images.at(0).bytes.size(), 5);
    EXPECT_EQ(scene.meshes[4].colors.at(0), Vec4f(0.75, 0, 0.25, 1));
    EXPECT_LT(distance(scene.meshes[5].colors.at(0), Vec4f(1, 0.2, 0.2, 1)), 1e-6);
    EXPECT_THAT(scene, warns_of("left grey"));
}

TEST_F(ThreeMf, LeavesOutWhatOnlySteersASlicer) {
    const std::string twice =
        R"(<object id="1"><components><component objectid="2" transform="1 0 0 0 1 0 0 0 1 0 0 9"/><component objectid="2"/></components></object>)";
    const Scene bambu = read(package(
        model(twice + object(R"(id="2")")),
        {{"Metadata/model_settings.config",
          R"(<config><object id="1"><part id="2" subtype="negative_part"/><part id="2" subtype="normal_part"><metadata key="name" value="lid"/></part></object></config>)"}}));
    EXPECT_THAT(bambu, warns_of("negative volumes"));
    EXPECT_EQ(bambu.nodes.back().name, "lid");

    const Scene prusa = read(package(
        model(object(R"(id="1")", R"(<triangle v1="2" v2="1" v3="0"/>)" + std::string(plain_triangle))),
        {{"Metadata/Slic3r_PE_model.config",
          R"(<config><object id="1"><volume firstid="0" lastid="0"><metadata key="volume_type" value="ParameterModifier"/></volume></object></config>)"}}));
    EXPECT_THAT(prusa, warns_of("modifier volumes"));

    const std::string blocker =
        object(R"(id="2")", plain_triangle,
               R"(<metadatagroup><metadata name="cura:anti_overhang_mesh">True</metadata></metadatagroup>)");
    const Scene cura =
        read(package(model(object(R"(id="1")") + blocker, R"(<item objectid="1"/><item objectid="2"/>)")));
    EXPECT_THAT(cura, warns_of("supports"));
    for (const Scene* scene : {&bambu, &prusa, &cura})
        EXPECT_THAT(world_corners(*scene), ElementsAre(Vec3d(0, 0, 0), Vec3d(1, 0, 0), Vec3d(0, 1, 0)));
}

TEST_F(ThreeMf, KeepsLongListsInOrderAroundComments) {
    std::mt19937 random(3);
    std::string vertices;
    std::string triangles;
    std::vector<Vec3f> expected;
    constexpr int count = 6000;
    for (int i = 0; i < count; ++i) {
        vertices += fmt::format("<vertex x=\"{}\" y=\"{}\" z=\"0\"/>\n", i, i % 2);
        if (i == 1500) vertices += "<!--" + vertices + "-->";
        const int first = int(random() % (count - 2));
        triangles += fmt::format("<triangle v1=\"{}\" v2=\"{}\" v3=\"{}\"/>\n", first, first + 1, first + 2);
        for (int k = first; k < first + 3; ++k) expected.emplace_back(k, k % 2, 0);
    }
    const auto file = [&](const std::string& list) {
        return package(model(fmt::format(
            R"(<object id="1"><mesh><vertices>{}</vertices><triangles>{}</triangles></mesh></object>)",
            vertices, list)));
    };
    EXPECT_EQ(corner_positions(read(file(triangles))), expected);
    const auto line = std::ranges::count(vertices, '\n') + count + 1;
    const std::string bad = triangles + R"(<triangle v1="0" v2="1" v3="6000"/>)";
    for (const std::string& list : {bad, bad + triangles})
        EXPECT_THAT(refusal(file(list)),
                    HasSubstr(fmt::format("line {}: triangle 6000 uses vertex 6000", line)));
}

// Object 1 holds `copies` of object 2, and so on down to a triangle.
std::string nested(int depth, int copies) {
    std::string objects = object(fmt::format(R"(id="{}")", depth + 1));
    for (int id = 1; id <= depth; ++id) {
        objects += fmt::format(R"(<object id="{}"><components>)", id);
        for (int copy = 0; copy < copies; ++copy)
            objects += fmt::format(R"(<component objectid="{}"/>)", id + 1);
        objects += "</components></object>";
    }
    return package(model(objects));
}

TEST_F(ThreeMf, RefusesWhatWouldExplode) {
    EXPECT_EQ(world_corners(read(nested(4, 3))).size(), 3 * 81);
    EXPECT_THAT(refusal(nested(100, 2)), HasSubstr("the limit is 512 MiB plus"));
    EXPECT_THAT(refusal(nested(300, 1)), HasSubstr("nested more than 256 deep"));
    EXPECT_THAT(refusal(package(
                    model(R"(<object id="1"><components><component objectid="1"/></components></object>)"))),
                HasSubstr("component of itself"));
    EXPECT_THAT(refusal(package(R"(<!DOCTYPE model [<!ENTITY a "aa">]>)" + model(""))), HasSubstr("DOCTYPE"));

    std::mt19937 random(1);
    std::string noise(1 << 20, 0);
    std::ranges::generate(noise, [&] { return char(random()); });
    const auto claiming = [&](uint32_t size) {
        std::string archive = zip_of({{"3D/3dmodel.model", noise}});
        const std::string bytes = bytes_of({size});
        return archive.replace(22, 4, bytes).replace(archive.rfind("PK\1\2") + 24, 4, bytes);
    };
    EXPECT_THAT(refusal(claiming(1'000'000'000)), HasSubstr("the limit is 512 MiB plus"));
    EXPECT_THAT(refusal(claiming(1000)), HasSubstr("size or checksum"));
}

TEST_F(ThreeMf, NamesTheCause) {
    const std::string good = model(object(R"(id="1")"));
    EXPECT_THAT(refusal("solid"), HasSubstr("not a ZIP archive"));
    EXPECT_THAT(refusal(package(good).substr(0, 200)), HasSubstr("cut short"));
    EXPECT_THAT(refusal(zip_of({{"a.txt", "a"}})), HasSubstr("holds no 3D model"));
    EXPECT_THAT(refusal(package(good.substr(0, 99))), HasSubstr("line 1: the XML is malformed"));
    EXPECT_THAT(refusal(package(model(""))), HasSubstr("there is no object 1"));
    EXPECT_THAT(refusal(package(model("", "", R"(xmlns:b="x/beamlattice/2017/02" requiredextensions="b")"))),
                HasSubstr("beamlattice"));
    EXPECT_THAT(refusal(package(model(object(R"(id="1")"), R"(<item objectid="1" transform="1,5"/>)"))),
                HasSubstr("decimal points"));
}

TEST(Twins, OfOffAnd3mfMatch) {
    if (!corpus_folder()) GTEST_SKIP();
    for (const auto& [kind, extension] :
         {std::pair{"3mf_production_ext", ".3mf"}, std::pair{"off_glued_header", ".off"}}) {
        const std::filesystem::path folder = *corpus_folder() / "../twins" / kind;
        const std::vector<Vec3d> odd = world_corners(load((folder / "odd").replace_extension(extension)));
        EXPECT_EQ(odd.size(), 3 * 28);
        EXPECT_EQ(odd, world_corners(load((folder / "clean").replace_extension(extension))));
    }
}

}  // namespace
}  // namespace halation
