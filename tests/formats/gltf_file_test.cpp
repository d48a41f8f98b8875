#include <random>

#include "formats/gltf_builder.h"

namespace halation::gltf_test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

auto is_the_triangle() {
    return testing::Field(
        &Scene::meshes,
        ElementsAre(testing::Field(&Mesh::positions, ElementsAre(Vec3f(0), Vec3f(1, 0, 0), Vec3f(0, 2, 0)))));
}

std::string with_uri(const std::string& uri) {
    Model model = triangle();
    model.buffer = R"(, "uri": ")" + uri + '"';
    return model.json();
}

Model with_every_feature() {
    Model model = row_of_vertices(4);
    model.accessor<uint16_t>(5123, 1, {0, 1, 2, 2, 1, 3});
    model.accessor<uint8_t>(5121, 2, {0, 0, 9, 0, 0, 9, 9, 9}, true);
    model.accessors.emplace_back(R"({"componentType": 5126, "count": 4, "type": "VEC3", "sparse": {"count": 2,
        "indices": {"bufferView": 1, "componentType": 5123}, "values": {"bufferView": 0, "byteOffset": 4}}})");
    model.primitives =
        R"({"indices": 1, "material": 0, "attributes": {"POSITION": 0, "TEXCOORD_0": 2, "NORMAL": 3}},
                          {"mode": 5, "attributes": {"POSITION": 3, "COLOR_0": 0, "_A": 2, "JOINTS_0": 4, "WEIGHTS_0": 4},
                           "targets": [{"POSITION": 0, "TEXCOORD_0": 2}]})";
    model.accessor<uint8_t>(5121, 4, {0, 1, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0, 1});
    model.nodes = R"({"mesh": 0, "children": [1], "rotation": [0, 1, 0, 0], "scale": [1e19, 2, 3]},
                     {"mesh": 0, "camera": 0, "skin": 0, "weights": [1], "extensions": {"KHR_lights_punctual": {"light": 0},
                      "EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 0, "ROTATION": 4}}}})";
    model.more =
        R"(, "scene": 0, "scenes": [{"nodes": [0]}], "textures": [{"source": 0}], "images": [{"bufferView": 2}],
        "skins": [{"joints": [0, 1]}], "materials": [{"emissiveFactor": [1, 0, 0], "normalTexture": {"index": 0}}],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 1, "zfar": 5}}],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "spot", "range": 1, "spot": {"innerConeAngle": 0.5}}]}})";
    return model;
}

TEST_F(Gltf, ReadsBuffersFromFilesAndDataUris) {
    scratch.write("my mesh.bin", triangle().binary);
    scratch.write("100%.bin", triangle().binary);
    EXPECT_THAT(read(with_uri("my%20mesh.bin")), is_the_triangle());
    EXPECT_THAT(read(with_uri("100%.bin")), is_the_triangle());
    EXPECT_EQ(read(with_uri("my mesh.bin")).files.size(), 2);
    EXPECT_THAT(read(with_uri(
                    "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAAEAAAAAA")),
                is_the_triangle());
}

TEST_F(Gltf, AMissingOrShortBufferIsAnError) {
    scratch.write("short.bin", "1234");
    EXPECT_THAT(error_of(with_uri("gone.bin")),
                HasSubstr(R"(buffers[0].uri: cannot find the file "gone.bin")"));
    EXPECT_THAT(error_of(with_uri("..%2Fother.bin")), HasSubstr("--asset-root"));
    EXPECT_THAT(error_of(with_uri("short.bin")),
                HasSubstr("buffers[0].byteLength: is 36, but the data has only 4"));
    EXPECT_THAT(error_of(with_uri("data:;base64,AA*A")), HasSubstr(R"("*" is not a base64 digit)"));
    EXPECT_THAT(error_of(triangle().json()), HasSubstr("buffers[0]: has neither a uri"));
}

TEST_F(Gltf, AcceptsAByteOrderMarkAndAnyPadding) {
    const Model model = triangle();
    scratch.write("a.bin", model.binary);
    EXPECT_THAT(read("\xEF\xBB\xBF\r\n" + with_uri("a.bin") + "\r\n"), is_the_triangle());
    for (size_t extra = 0; extra < 4; ++extra) {
        EXPECT_THAT(read(glb_of(model.json() + std::string(extra, '\0'), model.binary + "pad") + "trailing"),
                    is_the_triangle());
        const std::string json = model.json() + std::string(extra, ' ');
        EXPECT_THAT(read(glb_of(json, model.binary).insert(20 + json.size(), -json.size() % 4, ' ')),
                    is_the_triangle());
    }
}

TEST_F(Gltf, RefusesWhatItCannotReadByName) {
    Model model = triangle();
    EXPECT_THAT(error_of(model.glb().replace(4, 4, word(1))), HasSubstr("byte 4: this is glTF 1"));
    EXPECT_THAT(error_of(replaced(model.json(), "2.0", "1.0")), HasSubstr("asset.version: this is glTF 1.0"));
    EXPECT_THAT(error_of(std::string("<!DOCTYPE html>")), HasSubstr("byte 0: expected glTF"));
    EXPECT_THAT(error_of(std::string(R"({"nodes": {"a": {}}})")), HasSubstr("this is glTF 1.0"));
    EXPECT_THAT(error_of(std::string("\r\n{\"a\": [1],\r\n  }")),
                HasSubstr("line 3, column 3: not valid JSON: unexpected '}'"));
    model.more = R"(, "extensionsRequired": ["KHR_texture_transform", "KHR_texture_basisu"])";
    EXPECT_THAT(error_of(model), HasSubstr("extensionsRequired: the file needs KHR_texture_basisu,"));
}

TEST_F(Gltf, RefusesEveryTruncation) {
    const std::string whole = with_every_feature().glb();
    ASSERT_EQ(read(whole).meshes.size(), 2);
    for (size_t size = 0; size < whole.size(); ++size) {
        std::string cut = whole.substr(0, size);
        ASSERT_THAT(error_of(cut), HasSubstr("model.glb: byte ")) << size << " bytes";
        if (size < 12) continue;
        ASSERT_NE(error_of(cut.replace(8, 4, word(size))), "no error")
            << size << " bytes, with a header to match";
    }
}

// Most changes keep the JSON well formed, so that they reach the reader behind the parser.
TEST_F(Gltf, AMutatedFileIsRefusedOrValid) {
    const Model model = with_every_feature();
    const std::vector<std::string> values{"0",    "1",          "2",    "3",  "5",  "-1",
                                          "1e30", "4294967296", "null", "[]", "{}", "\"a\""};
    std::mt19937 random(2);
    int loaded = 0;
    for (int trial = 0; trial < 3000; ++trial) {
        SCOPED_TRACE(trial);
        std::string json = model.json();
        for (int change = 0; change < trial % 3; ++change) {
            const size_t digit = json.find_first_of("0123456789", random() % json.size());
            if (digit != std::string::npos) json.replace(digit, 1, values[random() % values.size()]);
        }
        std::string file = glb_of(json, model.binary);
        if (trial % 3 == 0) file[random() % file.size()] = char(random());
        if (trial % 2 == 0)
            file[file.size() - 1 - random() % model.binary.size()] = char(random() % 2 == 0 ? 255 : random());
        loaded += error_of(file) == "no error" ? 1 : 0;
    }
    EXPECT_GT(loaded, 300);
}

TEST(GltfCorpus, HasThePublishedTriangleCounts) {
    const auto corpus = corpus_folder();
    if (!corpus) GTEST_SKIP() << "HALATION_CORPUS is not set";
    const std::vector<std::pair<std::string, size_t>> models{
        {"gltf/Box.glb", 12},
        {"gltf/BoxInterleaved.glb", 12},
        {"gltf/Box With Spaces/Box With Spaces.gltf", 12},
        {"gltf/TriangleWithoutIndices.gltf", 1},
        {"gltf/SimpleSparseAccessor.gltf", 12},
        {"gltf/MeshPrimitiveModes.gltf", 16},
        {"gltf/Cameras.gltf", 2},
        {"gltf/MultipleScenes.gltf", 2},
        {"gltf/OrientationTest.glb", 524},
        {"gltf/NegativeScaleTest.glb", 7724},
        {"gltf/MetalRoughSpheresNoTextures.glb", 1040409},
        {"gltf/NormalTangentTest.glb", 7774},
        {"gltf/AlphaBlendModeTest.glb", 61},
        {"gltf/TextureCoordinateTest.glb", 10},
        {"gltf/TextureSettingsTest.glb", 72},
        {"gltf/TextureTransformTest/TextureTransformTest.gltf", 24},
        {"gltf/TextureTransformMultiTest.glb", 3956},
        {"gltf/TextureEncodingTest.glb", 3844},
        {"gltf/TextureLinearInterpolationTest.glb", 642},
        {"gltf/MultiUVTest.glb", 12},
        {"gltf/VertexColorTest.glb", 36},
        {"gltf/TwoSidedPlane/TwoSidedPlane.gltf", 2},
        {"gltf/UnlitTest.glb", 88},
        {"gltf/EmissiveStrengthTest.glb", 90},
        {"gltf/TransmissionRoughnessTest.glb", 77792},
        {"gltf/AttenuationTest.glb", 292},
        {"gltf/SpecularTest.glb", 44828},
        {"gltf/ClearCoatTest.glb", 37116},
        {"gltf/AnisotropyStrengthTest.glb", 97240},
        {"gltf/BoxAnimated.glb", 254},
        {"gltf/InterpolationTest.glb", 110},
        {"gltf/SimpleSkin.gltf", 8},
        {"gltf/RiggedFigure.glb", 256},
        {"gltf/Fox.glb", 576},
        {"gltf/SimpleMorph.gltf", 1},
        {"gltf/AnimatedMorphCube.glb", 12},
        {"gltf/AnimatedMorphCube-Quantized/AnimatedMorphCube.gltf", 12},
        {"gltf/MorphPrimitivesTest.glb", 32},
        {"gltf/GlamVelvetSofa.glb", 4196},
        {"gltf/GlassVaseFlowers.glb", 14036},
        {"gltf/SunglassesKhronos.glb", 13396},
        {"gltf/DispersionTest.glb", 51827},
        {"gltf/Lights.glb", 12},
        {"gltf/BoxWebP/box-textured-separate.gltf", 12},
        {"gltf/BoxMeshopt.glb", 12},
        {"gltf/RiggedFigure-Draco/RiggedFigure.gltf", 256},
        {"gltf/BoxWebP/box-textured-with-fallback.gltf", 12},
        {"scenes/fireplace_room.glb", 105299},
    };
    for (const auto& [name, expected] : models) {
        const Scene scene = load(*corpus / name);
        EXPECT_NO_THROW(validate(scene)) << name;
        size_t triangles = 0;
        for (const Node& node : scene.nodes) {
            for (const uint32_t mesh : node.meshes) triangles += scene.meshes[mesh].triangles.size();
        }
        EXPECT_EQ(triangles, expected) << name;
    }
}

}  // namespace
}  // namespace halation::gltf_test
