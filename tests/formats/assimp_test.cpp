// The formats that assimp reads, and the process that it reads them in.
#include <halation/error.h>
#include <halation/load.h>
#include <halation/transform.h>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/wait.h>

#include <atomic>
#include <thread>

#include "animate/pose.h"
#include "core/sanitizer.h"
#include "formats/assimp/reader.h"
#include "image/file_types.h"
#include "scene/validate.h"
#include "support/scratch.h"

namespace halation {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

// A textured 2 x 3 rectangle, in centimetres, 500 up the Z axis; and a camera.
std::string collada(std::string_view texture) {
    return fmt::format(R"(<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="0.01"/><up_axis>Z_UP</up_axis></asset>
<library_cameras><camera id="c"><optics><technique_common><perspective><yfov>40</yfov><znear>1</znear>
<zfar>9</zfar></perspective></technique_common></optics></camera></library_cameras>
<library_images><image id="i"><init_from>{}</init_from></image></library_images>
<library_effects><effect id="e"><profile_COMMON><technique sid="t"><phong>
<diffuse><texture texture="i" texcoord="UV"/></diffuse><shininess><float>30</float></shininess>
</phong></technique></profile_COMMON></effect></library_effects>
<library_materials><material id="m" name="paint"><instance_effect url="#e"/></material></library_materials>
<library_geometries><geometry id="g"><mesh>
<source id="p"><float_array id="pa" count="12">0 0 0 2 0 0 2 3 0 0 3 0</float_array><technique_common>
<accessor source="#pa" count="4" stride="3"><param name="X" type="float"/><param name="Y" type="float"/>
<param name="Z" type="float"/></accessor></technique_common></source>
<source id="u"><float_array id="ua" count="8">0 0 1 0 1 1 0 1</float_array><technique_common>
<accessor source="#ua" count="4" stride="2"><param name="S" type="float"/><param name="T" type="float"/>
</accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="2" material="s"><input semantic="VERTEX" source="#v" offset="0"/>
<input semantic="TEXCOORD" source="#u" offset="0"/><p>0 1 2 0 2 3</p></triangles>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="w"><node id="k"><instance_camera url="#c"/></node>
<node id="n" name="panel"><translate>0 0 500</translate><instance_geometry url="#g"><bind_material>
<technique_common><instance_material symbol="s" target="#m"/></technique_common></bind_material>
</instance_geometry></node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#w"/></scene></COLLADA>)",
                       texture);
}

class AssimpTest : public testing::Test {
protected:
    // Why the model fails when a shell script stands in for halation-assimp.
    std::string cause_with(std::string_view script, assimp::Allowance allowance = {20, 1 << 30}) {
        const fs::path program = scratch.write("program", fmt::format("#!/bin/sh\n{}\n", script));
        fs::permissions(program, fs::perms::owner_all);
        return cause_of(scratch.write("a.fbx", "model"), program, allowance);
    }

    static std::string cause_of(const fs::path& model, const fs::path& program, assimp::Allowance allowance) {
        try {
            Source source(model, {});
            assimp::read(source, program, allowance);
        } catch (const FileError& error) {
            return error.what();
        }
        return "accepted";
    }

    Scratch scratch;
    const std::string png = encode_png(ColorImage(2, 2));
};

TEST_F(AssimpTest, ReadsGeometryUnitsAxesAndMaterials) {
    const fs::path texture = scratch.write("maps/paint.png", png);
    const Scene scene = load(scratch.write("a.dae", collada("maps/paint.png")));
    validate(scene);
    EXPECT_THAT(scene.warnings, IsEmpty());
    EXPECT_THAT(scene.cameras, IsEmpty());
    EXPECT_THAT(scene.files, Contains(fs::canonical(texture)));
    EXPECT_EQ(scene.up, Axis::z);

    const Pose pose = rest_pose(scene);
    ASSERT_EQ(pose.instances.size(), 1);
    EXPECT_EQ(scene.nodes[pose.instances[0].node].name, "panel");
    const Mesh& mesh = scene.meshes[0];
    ASSERT_EQ(mesh.positions.size(), 4);
    const size_t corner = std::ranges::find(mesh.positions, Vec3f(2, 3, 0)) - mesh.positions.begin();
    EXPECT_LT(distance(transform_point(pose.instances[0].to_world, {2, 3, 0}), Vec3d(0.02, 0.03, 5)), 1e-6);
    EXPECT_EQ(mesh.uv_sets.at(0).at(corner), Vec2f(1, 0));

    const Material& material = scene.materials[mesh.material];
    EXPECT_FLOAT_EQ(material.roughness, 0.5f);  // (2 / 32)^(1/4).
    EXPECT_TRUE(material.double_sided);
    ASSERT_TRUE(material.color_texture);
    EXPECT_EQ(scene.images[material.color_texture->image].bytes.size(), png.size());
}

TEST_F(AssimpTest, ReadsOtherFilesOnlyThroughThePathCheck) {
    scratch.write("paint.png", png);
    const fs::path model = scratch.write("model/a.dae", collada("../paint.png"));
    const Scene confined = load(model);
    EXPECT_THAT(confined.images, IsEmpty());
    EXPECT_THAT(confined.warnings, Contains(HasSubstr("--asset-root")));
    EXPECT_EQ(load(model, {.asset_root = scratch.folder()}).images.size(), 1);

    // Here it is assimp that asks for the file.
    scratch.write("part.dae", collada("paint.png"));
    const fs::path layout = scratch.write("model/a.lws", "LWSC\n3\nLoadObjectLayer 1 ../part.dae\n");
    EXPECT_THAT(cause_of(layout, {}, {20, 1 << 30}), HasSubstr("--asset-root"));
    EXPECT_EQ(load(layout, {.asset_root = scratch.folder()}).meshes.size(), 1);
}

TEST_F(AssimpTest, WarnsWhenFacesBorrowAMaterial) {
    std::string text = collada("a.png");
    text.replace(text.find(R"(material="s")"), 12, "");
    EXPECT_THAT(load(scratch.write("a.dae", text)).warnings, Contains(HasSubstr("have no material")));
}

TEST_F(AssimpTest, ReadsBlendersMetalAndNoticesAnimationsInFbx) {
    const Scene scene = load(scratch.write("a.fbx", R"(; FBX 7.4.0 project file
FBXHeaderExtension: {
 FBXVersion: 7400
 Creator: "Blender (stable FBX IO) - 3.4.1"
}
Objects: {
 Geometry: 1, "Geometry::g", "Mesh" {
  Vertices: *9 { a: 0,0,0,1,0,0,0,1,0 }
  PolygonVertexIndex: *3 { a: 0,1,-3 }
  LayerElementMaterial: 0 {
   MappingInformationType: "AllSame"
   ReferenceInformationType: "IndexToDirect"
   Materials: *1 { a: 0 }
  }
  Layer: 0 {
   LayerElement: {
    Type: "LayerElementMaterial"
    TypedIndex: 0
   }
  }
 }
 Model: 2, "Model::m", "Mesh" {
 }
 Material: 3, "Material::gold", "" {
  ShadingModel: "phong"
  Properties70: {
   P: "ShininessExponent", "Number", "", "A",64
   P: "ReflectionFactor", "Number", "", "A",0.75
  }
 }
 AnimationCurve: 4, "AnimCurve::", "" {
  KeyTime: *1 { a: 0 }
  KeyValueFloat: *1 { a: 0 }
 }
}
Connections: {
 C: "OO",2,0
 C: "OO",1,2
 C: "OO",3,2
}
)"));
    EXPECT_EQ(scene.materials.at(0).metallic, 0.75f);
    EXPECT_NEAR(scene.materials[0].roughness, 0.2, 1e-6);
}

TEST_F(AssimpTest, ReadsUtf16AndMemory) {
    std::string wide = "\xff\xfe";
    for (const char c : collada("a.png")) wide += {c, '\0'};
    EXPECT_EQ(load(std::as_bytes(std::span(wide)), "dae").meshes.at(0).triangles.size(), 2);
}

TEST_F(AssimpTest, NamesTheCauseOfEachFailure) {
    const std::string whole = collada("a.png");
    EXPECT_THAT(cause_of(scratch.write("cut.dae", whole.substr(0, 900)), {}, {20, 1 << 30}),
                HasSubstr("cut.dae: assimp cannot read it"));
    EXPECT_THAT(cause_of(scratch / "cut.dae", scratch / "absent", {20, 1 << 30}), HasSubstr("cannot start"));
    EXPECT_THAT(cause_with("kill -SEGV $$"), HasSubstr("a.fbx: assimp crashed"));
    EXPECT_THAT(cause_with("exit 3"), HasSubstr("quit with status 3"));
    EXPECT_THAT(cause_with("while :; do :; done", {1, 1 << 30}), HasSubstr("within its limit of 1 s"));
    EXPECT_THAT(cause_with("echo this is not a message >&0"), HasSubstr("garbage"));
    // A scene of four bytes.
    EXPECT_THAT(cause_with(R"(printf '\7\0\0\0\0\0\0\0\4\0\0\0\0\0\0\0glTF' >&0)"), HasSubstr("cut short"));
    EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1) << "a child is left";
}

TEST_F(AssimpTest, LimitsMemory) {
#ifdef HALATION_SANITIZER
    GTEST_SKIP() << "A sanitizer cannot run under a limit on address space";
#endif
    // A sphere cut into 20 x 4^12 triangles.
    EXPECT_THAT(cause_of(scratch.write("a.nff", "tess 12\ns 0 0 0 1\n"), {}, {20, 256 << 20}),
                HasSubstr("more than its limit of 256 MiB"));
}

TEST_F(AssimpTest, ServesSeveralThreadsAndLeavesNothingOpen) {
    const fs::path model = scratch.write("a.dae", collada("a.png"));
    const auto descriptors = [] { return std::distance(fs::directory_iterator("/proc/self/fd"), {}); };
    const auto before = descriptors();
    std::atomic<size_t> triangles = 0;
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads)
        thread = std::jthread([&] { triangles += load(model).meshes.at(0).triangles.size(); });
    threads.clear();
    EXPECT_EQ(triangles, 8);
    EXPECT_EQ(descriptors(), before);
    EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1) << "a child is left";
}

TEST(IsModel, PassesOverSideFiles) {
    for (const char* name : {"a.glb", "a.FBX", "b/a.dae", "a.3ds"}) EXPECT_TRUE(is_model(name)) << name;
    for (const char* name : {"a.png", "a.mtl", "a.xml", "a.raw", "a.txt", "fbx"})
        EXPECT_FALSE(is_model(name)) << name;
}

TEST(AssimpTestModels, LoadOrAreRefusedWithoutACrash) {
    const fs::path folder = "/usr/share/assimp/models";
    if (!fs::exists(folder)) GTEST_SKIP() << "assimp-testmodels is not installed";
    size_t tried = 0, loaded = 0;
    for (const fs::path& file : fs::recursive_directory_iterator(folder)) {
        const std::string kind = *file.lexically_relative(folder).begin();
        if (!is_model(file) || kind == "invalid" || kind == "fuzzer" || kind.starts_with("glTF")) continue;
        ++tried;
        try {
            validate(load(file, {.asset_root = folder}));
            ++loaded;
        } catch (const FileError& error) {
            EXPECT_THAT(error.what(),
                        testing::Not(testing::ContainsRegex("crashed|garbage|made of it|limit of")));
        }
    }
    EXPECT_GT(loaded, tried * 85 / 100);
}

}  // namespace
}  // namespace halation
