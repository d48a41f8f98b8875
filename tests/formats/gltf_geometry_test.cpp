#include <cmath>
#include <numeric>
#include <random>
#include <set>

#include "formats/gltf_builder.h"

namespace halation::gltf_test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST_F(Gltf, ReadsABareTriangle) {
    const Scene scene = read(triangle());
    const Mesh& mesh = scene.meshes.at(0);
    EXPECT_THAT(mesh.positions, ElementsAre(Vec3f(0, 0, 0), Vec3f(1, 0, 0), Vec3f(0, 2, 0)));
    EXPECT_THAT(mesh.triangles, ElementsAre(Triangle{0, 1, 2}));
    EXPECT_TRUE(mesh.flat);
    EXPECT_EQ(scene.nodes.at(0).name, "part");
    EXPECT_THAT(scene.warnings, IsEmpty());
}

TEST_F(Gltf, ConvertsEveryComponentType) {
    const auto point = [&]<class T>(int type, const std::vector<T>& values, bool normalized) {
        Model model;
        model.accessor(type, 3, values, normalized);
        model.primitives = R"({"mode": 0, "attributes": {"POSITION": 0}})";
        model.more = R"(, "extensionsRequired": ["KHR_mesh_quantization"])";
        return read(model).meshes.at(0).positions.at(0);
    };
    EXPECT_EQ(point(5120, std::vector<int8_t>{-128, -127, 127}, true), Vec3f(-1, -1, 1));
    EXPECT_EQ(point(5121, std::vector<uint8_t>{0, 51, 255}, true), Vec3f(0, 0.2f, 1));
    EXPECT_EQ(point(5122, std::vector<int16_t>{-32768, 0, 32767}, true), Vec3f(-1, 0, 1));
    EXPECT_EQ(point(5123, std::vector<uint16_t>{0, 13107, 65535}, true), Vec3f(0, 0.2f, 1));
    EXPECT_EQ(point(5120, std::vector<int8_t>{-128, 5, 127}, false), Vec3f(-128, 5, 127));
    EXPECT_EQ(point(5123, std::vector<uint16_t>{1, 2, 65535}, false), Vec3f(1, 2, 65535));
    EXPECT_EQ(point(5125, std::vector<uint32_t>{1, 2, 1U << 31}, false), Vec3f(1, 2, 0x1p31f));
}

TEST_F(Gltf, ReadsInterleavedAndUnalignedVertices) {
    Model model;
    model.accessor<uint8_t>(5121, 1, {1, 0, 1});
    model.view<float>({1, 2, 3, 0, 0, 1, 4, 5, 6, 0, 1, 0}, 24);
    model.accessors.emplace_back(R"({"bufferView": 1, "componentType": 5126, "count": 2.0, "type": "VEC3"})");
    model.accessors.emplace_back(
        R"({"bufferView": 1.0, "byteOffset": 12, "componentType": 5126, "count": 2, "type": "VEC3"})");
    model.primitives = R"({"indices": 0, "attributes": {"POSITION": 1, "NORMAL": 2}})";
    const Mesh mesh = read(model).meshes.at(0);
    EXPECT_THAT(mesh.positions, ElementsAre(Vec3f(1, 2, 3), Vec3f(4, 5, 6)));
    EXPECT_THAT(mesh.normals, ElementsAre(Vec3f(0, 0, 1), Vec3f(0, 1, 0)));
    EXPECT_THAT(mesh.triangles, ElementsAre(Triangle{1, 0, 1}));
    EXPECT_FALSE(mesh.flat);
}

TEST_F(Gltf, PatchesSparseValuesOverAViewOrZeros) {
    Model model = triangle();
    model.view<uint16_t>({2});
    model.view<float>({7, 8, 9});
    const std::string sparse = R"("componentType": 5126, "count": 3, "type": "VEC3", "sparse": {"count": 1,
        "indices": {"bufferView": 1, "componentType": 5123}, "values": {"bufferView": 2}}})";
    model.accessors = {R"({"bufferView": 0, )" + sparse};
    EXPECT_THAT(read(model).meshes.at(0).positions, ElementsAre(Vec3f(0), Vec3f(1, 0, 0), Vec3f(7, 8, 9)));
    model.accessors = {"{" + sparse};
    EXPECT_THAT(read(model).meshes.at(0).positions, ElementsAre(Vec3f(0), Vec3f(0), Vec3f(7, 8, 9)));
    model.accessors = {"{" + replaced(sparse, R"("count": 3)", R"("count": 2)")};
    EXPECT_THAT(error_of(model), HasSubstr("accessors[0].sparse.indices: index 0 is 2"));
}

TEST_F(Gltf, PatchesWhicheverVerticesAreUsed) {
    std::mt19937 random(5);
    for (int trial = 0; trial < 100; ++trial) {
        std::vector<uint32_t> patched(60);
        std::iota(patched.begin(), patched.end(), 0);
        std::ranges::shuffle(patched, random);
        patched.resize(1 + random() % 60);
        std::vector<Vec3f> values;
        values.reserve(patched.size());
        for (const uint32_t vertex : patched) values.emplace_back(vertex, 1, 0);
        std::vector<uint32_t> used(1 + random() % 300);
        for (uint32_t& vertex : used) vertex = random() % 60;

        Model model = row_of_vertices(60);
        model.accessors[0].insert(1, fmt::format(R"("sparse": {{"count": {}, "values": {{"bufferView": 2}},
            "indices": {{"bufferView": 1, "componentType": 5125}}}}, )",
                                                 patched.size()));
        model.view(patched);
        model.view(values);
        model.indices(used);
        model.primitives = R"({"mode": 0, "indices": 1, "attributes": {"POSITION": 0}})";
        const Mesh mesh = read(model).meshes.at(0);
        for (size_t i = 0; i < used.size(); ++i) {
            ASSERT_EQ(mesh.positions[mesh.points.at(i)],
                      Vec3f(used[i], std::ranges::count(patched, used[i]), 0))
                << "trial " << trial;
        }
    }
}

TEST_F(Gltf, CutsStripsLoopsAndFansAsTheSpecificationDoes) {
    Model model = row_of_vertices(5);
    model.accessor<uint16_t>(5123, 1, {3, 2, 1, 0});
    model.primitives =
        R"({"mode": 5, "attributes": {"POSITION": 0}}, {"mode": 6, "attributes": {"POSITION": 0}},
        {"mode": 5, "indices": 1, "attributes": {"POSITION": 0}}, {"mode": 0, "indices": 1, "attributes": {"POSITION": 0}},
        {"attributes": {"POSITION": 0}}, {"mode": 1, "attributes": {"POSITION": 0}},
        {"mode": 2, "indices": 1, "attributes": {"POSITION": 0}}, {"mode": 3, "indices": 1, "attributes": {"POSITION": 0}})";
    const Scene scene = read(model);
    ASSERT_EQ(scene.meshes.size(), 8);
    EXPECT_THAT(scene.meshes[0].triangles,
                ElementsAre(Triangle{0, 1, 2}, Triangle{1, 3, 2}, Triangle{2, 3, 4}));
    EXPECT_THAT(scene.meshes[1].triangles,
                ElementsAre(Triangle{1, 2, 0}, Triangle{2, 3, 0}, Triangle{3, 4, 0}));
    EXPECT_THAT(scene.meshes[2].triangles, ElementsAre(Triangle{3, 2, 1}, Triangle{2, 0, 1}));
    EXPECT_THAT(scene.meshes[3].points, ElementsAre(3, 2, 1, 0));
    EXPECT_EQ(scene.meshes[4].positions.size(), 3);
    EXPECT_THAT(scene.meshes[5].lines, ElementsAre(Line{0, 1}, Line{2, 3}));
    EXPECT_THAT(scene.meshes[6].lines, ElementsAre(Line{3, 2}, Line{2, 1}, Line{1, 0}, Line{0, 3}));
    EXPECT_THAT(scene.meshes[7].lines, ElementsAre(Line{3, 2}, Line{2, 1}, Line{1, 0}));
    EXPECT_THAT(scene.warnings,
                ElementsAre(HasSubstr("primitives[4]: 5 vertices do not make whole triangles"),
                            HasSubstr("primitives[5]: 5 vertices do not make whole lines")));
}

TEST_F(Gltf, ReadsColorsUvSetsAndCustomAttributes) {
    Model model = triangle();
    model.accessor<uint8_t>(5121, 3, {255, 0, 0, 0, 255, 0, 0, 0, 51}, true);
    model.floats(2, {0, 0, 1, 0, 0.5, 1});
    model.accessor<int16_t>(5122, 1, {-4, 5, 6});
    model.floats(4, {1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, -1});
    model.primitives =
        R"({"attributes": {"POSITION": 0, "COLOR_0": 1, "TEXCOORD_1": 2, "_HEAT": 3, "TANGENT": 4}},
                          {"attributes": {"POSITION": 0, "NORMAL": 0, "TANGENT": 4}})";
    const Scene scene = read(model);
    const Mesh& mesh = scene.meshes.at(0);
    EXPECT_THAT(mesh.colors, ElementsAre(Vec4f(1, 0, 0, 1), Vec4f(0, 1, 0, 1), Vec4f(0, 0, 0.2f, 1)));
    EXPECT_THAT(mesh.uv_sets, ElementsAre(IsEmpty(), ElementsAre(Vec2f(0, 0), Vec2f(1, 0), Vec2f(0.5, 1))));
    EXPECT_EQ(mesh.attributes.at(0).name, "_HEAT");
    EXPECT_THAT(mesh.attributes.at(0).values, ElementsAre(-4, 5, 6));
    EXPECT_THAT(mesh.tangents, IsEmpty());
    EXPECT_EQ(scene.meshes.at(1).tangents.at(2), Vec4f(1, 0, 0, -1));
    EXPECT_EQ(scene.materials[mesh.material].color, Vec3f(1));
    const Material& standard = scene.materials[scene.meshes[1].material];
    EXPECT_THAT((std::tuple(standard.metallic, standard.roughness, standard.double_sided)),
                testing::FieldsAre(1, 1, false));
}

TEST_F(Gltf, ClampsColorsWithAWarning) {
    Model model = triangle();
    model.floats(3, {255, 0, 0, -1, 0.5, 0, 0, 0, 1});
    model.primitives = R"({"attributes": {"POSITION": 0, "COLOR_0": 1}})";
    const Scene scene = read(model);
    EXPECT_THAT(scene.meshes.at(0).colors,
                ElementsAre(Vec4f(1, 0, 0, 1), Vec4f(0, 0.5, 0, 1), Vec4f(0, 0, 1, 1)));
    EXPECT_THAT(scene.warnings, ElementsAre(HasSubstr("clamped")));
}

TEST_F(Gltf, AMeshHoldsExactlyTheVerticesThatItUses) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 100; ++trial) {
        Model model = row_of_vertices(1000);
        const uint32_t first = random() % 2 * (random() % 400);
        const uint32_t range = 1 + random() % (2U << random() % 9);
        std::vector<uint32_t> indices(3 * (1 + random() % (1U << random() % 9)));
        for (uint32_t& index : indices) index = first + random() % range;
        model.indices(indices);
        model.primitives = R"({"indices": 1, "attributes": {"POSITION": 0, "NORMAL": 0}})";
        const Mesh mesh = read(model).meshes.at(0);
        ASSERT_EQ(mesh.positions.size(), std::set(indices.begin(), indices.end()).size())
            << "trial " << trial;
        ASSERT_EQ(mesh.normals, mesh.positions) << "trial " << trial;
        for (size_t i = 0; i < indices.size(); ++i) {
            ASSERT_EQ(mesh.positions[mesh.triangles.at(i / 3)[i % 3]].x, indices[i]) << "trial " << trial;
        }
    }
}

TEST_F(Gltf, ReadsArraysLargeEnoughToBeSplitAmongThreads) {
    const Mesh mesh = read(row_of_vertices(300'000)).meshes.at(0);
    ASSERT_EQ(mesh.positions.size(), 300'000);
    for (size_t i = 0; i < mesh.positions.size(); ++i) ASSERT_EQ(mesh.positions[i], Vec3f(i, 0, 0));
}

TEST_F(Gltf, DropsFacesWithPositionsThatAreNotFinite) {
    Model model;
    model.floats(3, {9, 9, 9, NAN, 0, 0, 5, 5, 5, 0, 0, 0, 1, 0, 0, 0, 1, 0});
    model.floats(3, {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 1, 0, 1, INFINITY, 0, 1, 0, 0});
    model.indices({1, 2, 3, 3, 4, 5});
    model.primitives = R"({"indices": 2, "attributes": {"POSITION": 0, "NORMAL": 1}})";
    const Scene scene = read(model);
    EXPECT_THAT(scene.meshes.at(0).positions, ElementsAre(Vec3f(0), Vec3f(1, 0, 0), Vec3f(0, 1, 0)));
    EXPECT_THAT(scene.meshes[0].normals, ElementsAre(Vec3f(0, 1, 0), Vec3f(0), Vec3f(1, 0, 0)));
    EXPECT_THAT(scene.meshes[0].triangles, ElementsAre(Triangle{0, 1, 2}));
    EXPECT_THAT(scene.warnings, ElementsAre(HasSubstr("1 of its triangles"), HasSubstr("set to zero")));
}

TEST_F(Gltf, NamesThePlaceOfBadGeometry) {
    Model model = triangle();
    model.indices({0, 1, 3});
    model.floats(3, {0, 0, 1});
    const auto error_with = [&](const std::string& primitive) {
        model.primitives = primitive;
        return error_of(model);
    };
    EXPECT_THAT(
        error_with(R"({"indices": 1, "attributes": {"POSITION": 0}})"),
        HasSubstr("model.glb: meshes[0].primitives[0].indices: index 2 is 3, but POSITION has 3 vertices"));
    EXPECT_THAT(error_with(R"({"indices": 0, "attributes": {"POSITION": 0}})"),
                HasSubstr("indices: indices must be scalars"));
    EXPECT_THAT(error_with(R"({"attributes": {"POSITION": 1}})"),
                HasSubstr("POSITION: accessors[1] must be VEC3"));
    EXPECT_THAT(error_with(R"({"attributes": {"POSITION": 3}})"),
                HasSubstr("POSITION: refers to accessors[3]"));
    EXPECT_THAT(error_with(R"({"attributes": {"POSITION": 0.5}})"),
                HasSubstr("POSITION: must be a whole number"));
    EXPECT_THAT(error_with(R"({"attributes": {"POSITION": 0, "NORMAL": 2}})"),
                HasSubstr("NORMAL: accessors[2] has 1 elements"));
    model.accessors[0] = replaced(model.accessors[0], R"("count": 3)", R"("count": 4)");
    EXPECT_THAT(error_with(R"({"attributes": {"POSITION": 0}})"),
                HasSubstr("accessors[0].count: 4 elements end at byte 48"));
}

TEST_F(Gltf, RefusesSmallFilesThatWouldTakeGigabytes) {
    Model zeros;
    zeros.accessors = {R"({"componentType": 5126, "count": 240000000, "type": "VEC3"})"};
    EXPECT_THAT(error_of(zeros), HasSubstr("meshes[0].primitives[0]: the model would expand"));

    Model repeated = row_of_vertices(30'000);
    for (int i = 0; i < 5000; ++i) repeated.primitives += R"(,{"attributes": {"POSITION": 0}})";
    EXPECT_THAT(error_of(repeated), HasSubstr("the model would expand"));
}

TEST_F(Gltf, RefusesTooManyInstancedTriangles) {
    Model model = row_of_vertices(200'002);
    model.primitives = R"({"mode": 5, "attributes": {"POSITION": 0}})";
    for (int i = 0; i < 10'000; ++i) model.nodes += R"(,{"mesh": 0})";
    EXPECT_THAT(error_of(model), HasSubstr("2000200000 triangles, counting every instance"));
}

}  // namespace
}  // namespace halation::gltf_test
