#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include <random>
#include <set>

#include "formats/gltf_builder.h"

namespace halation::gltf_test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Each corner's colour follows from its position, so the test need not know the order that Draco gives them.
std::vector<char> draco_grid(int side, draco::MeshEncoderMethod method) {
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(side * side);
    const int color = builder.AddAttribute(draco::GeometryAttribute::COLOR, 3, draco::DT_UINT8);
    const int position = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    for (int i = 0; i < side * side; ++i) {
        const Vec3f a(i % side, i / side, 0), b = a + Vec3f(1, 0, 0), c = a + Vec3f(0, 1, 0);
        const glm::u8vec3 at_a(a), at_b(b), at_c(c);
        builder.SetAttributeValuesForFace(position, draco::FaceIndex(i), &a, &b, &c);
        builder.SetAttributeValuesForFace(color, draco::FaceIndex(i), &at_a, &at_b, &at_c);
    }
    draco::Encoder encoder;
    encoder.SetEncodingMethod(method);
    draco::EncoderBuffer stream;
    EXPECT_TRUE(encoder.EncodeMeshToBuffer(*builder.Finalize(), &stream).ok());
    return *stream.buffer();
}

// Its accessors' counts are stale, as some exporters leave them.
Model with_draco(const std::vector<char>& stream) {
    Model model;
    model.view(stream);
    model.accessors = {R"({"componentType": 5126, "count": 48, "type": "VEC3"})",
                       R"({"componentType": 5121, "count": 48, "type": "VEC3", "normalized": true})"};
    model.primitives = R"({"attributes": {"POSITION": 0, "COLOR_0": 1}, "extensions":
        {"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 1, "COLOR_0": 0}}}})";
    model.more = R"(, "extensionsRequired": ["KHR_draco_mesh_compression"])";
    return model;
}

constexpr std::array draco_methods{draco::MESH_EDGEBREAKER_ENCODING, draco::MESH_SEQUENTIAL_ENCODING};

TEST_F(Gltf, DecodesDraco) {
    for (const auto method : draco_methods) {
        const Mesh mesh = read(with_draco(draco_grid(4, method))).meshes.at(0);
        std::set<float> cells;
        for (const auto [a, b, c] : mesh.triangles) {
            const auto& p = mesh.positions;
            EXPECT_EQ(glm::cross(p[b] - p[a], p[c] - p[a]), Vec3f(0, 0, 1));
            cells.insert(glm::dot(p[a] + p[b] + p[c], Vec3f(1, 100, 0)));
            EXPECT_EQ(mesh.colors.at(a), Vec4f(p[a] / 255.f, 1));
        }
        EXPECT_EQ(cells.size(), 16);
    }
}

TEST_F(Gltf, NamesWhatIsWrongWithDracoData) {
    const std::vector<char> whole = draco_grid(4, draco::MESH_EDGEBREAKER_ENCODING);
    Model model = with_draco(whole);
    model.primitives = replaced(model.primitives, R"("POSITION": 1)", R"("POSITION": 7)");
    EXPECT_THAT(error_of(model), HasSubstr("attributes.POSITION: the Draco data has no attribute 7"));
    for (auto end = whole.begin(); end != whole.end(); ++end)
        EXPECT_THAT(error_of(with_draco({whole.begin(), end})), HasSubstr("Draco data"))
            << end - whole.begin();

    // After 12 bytes of header come the counts of vertices and faces, seven bits to a byte.
    std::vector<char> huge = whole;
    huge.insert(huge.begin() + 13, 4, '\xFF');
    huge[17] = 1;
    EXPECT_THAT(error_of(with_draco(huge)), HasSubstr("the model would expand"));
}

TEST_F(Gltf, MutatedDracoDataIsRefusedOrValid) {
    std::mt19937 random(4);
    for (const auto method : draco_methods) {
        const std::vector<char> whole = draco_grid(4, method);
        int refused = 0;
        for (int trial = 0; trial < 500; ++trial) {
            std::vector<char> stream = whole;
            stream[random() % stream.size()] = char(random());
            refused += error_of(with_draco(stream)) == "no error" ? 0 : 1;
        }
        EXPECT_GT(refused, 20);
    }
}

// Adds a view whose own buffer is only a placeholder.
template <class T>
void add_meshopt_view(Model& model, const std::string& mode, const std::vector<T>& items,
                      const std::string& filter = "NONE") {
    std::vector<unsigned char> stream(1024);
    if constexpr (std::is_same_v<T, uint32_t>) {
        const auto encode =
            mode == "TRIANGLES" ? meshopt_encodeIndexBuffer<uint32_t> : meshopt_encodeIndexSequence<uint32_t>;
        stream.resize(encode(stream.data(), stream.size(), items.data(), items.size()));
    } else {
        stream.resize(
            meshopt_encodeVertexBuffer(stream.data(), stream.size(), items.data(), items.size(), sizeof(T)));
    }
    model.views.push_back(fmt::format(
        R"({{"buffer": 1, "byteLength": {0}, "byteStride": {1}, "extensions": {{"EXT_meshopt_compression":
        {{"buffer": 0, "byteOffset": {2}, "byteLength": {3}, "mode": "{4}", "count": {5}, "byteStride": {1}, "filter": "{6}"}}}}}})",
        items.size() * sizeof(T), sizeof(T), model.binary.size(), stream.size(), mode, items.size(), filter));
    model.binary += bytes_of(stream);
}

// The filters' inputs are worked out from the extension's appendix B.
Model with_meshopt(const std::string& index_mode) {
    Model model;
    add_meshopt_view<glm::uvec3>(model, "ATTRIBUTES", {{0, 0, 0}, {0xFF000003, 0, 0}, {0, 0x02FFFFFF, 0}},
                                 "EXPONENTIAL");
    add_meshopt_view<glm::i8vec4>(model, "ATTRIBUTES", {{0, 0, 127, 0}, {127, 0, 127, 0}, {127, 127, 127, 0}},
                                  "OCTAHEDRAL");
    add_meshopt_view<uint32_t>(model, index_mode, {0, 1, 2});
    add_meshopt_view<glm::i16vec4>(model, "ATTRIBUTES", {{0, 0, 0, 32766}}, "QUATERNION");
    model.accessors = {
        R"({"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"})",
        R"({"bufferView": 1, "componentType": 5120, "count": 3, "type": "VEC3", "normalized": true})",
        R"({"bufferView": 2, "componentType": 5125, "count": 3, "type": "SCALAR"})",
        R"({"bufferView": 3, "componentType": 5122, "count": 1, "type": "VEC4", "normalized": true})"};
    model.primitives = R"({"indices": 2, "attributes": {"POSITION": 0, "NORMAL": 1}})";
    model.nodes =
        R"({"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"ROTATION": 3}}}})";
    model.buffer = R"(}, {"byteLength": 36)";
    return model;
}

TEST_F(Gltf, DecodesEveryMeshoptModeAndFilter) {
    for (const std::string mode : {"TRIANGLES", "INDICES"}) {
        Model model = with_meshopt(mode);
        model.views[1] = replaced(model.views[1], "EXT_", "KHR_");
        const Scene scene = read(model);
        const Mesh& mesh = scene.meshes.at(0);
        EXPECT_THAT(mesh.positions, ElementsAre(Vec3f(0), Vec3f(1.5, 0, 0), Vec3f(0, -4, 0)));
        EXPECT_THAT(mesh.normals, ElementsAre(Vec3f(0, 0, 1), Vec3f(1, 0, 0), Vec3f(0, 0, -1)));
        EXPECT_THAT(mesh.triangles, ElementsAre(Triangle{0, 1, 2}));
        EXPECT_EQ(scene.nodes.at(0).copies.at(0) * Vec4d(1), Vec4d(-1, -1, 1, 1));
    }
}

TEST_F(Gltf, NamesWhatIsWrongWithMeshoptData) {
    const auto error_with = [&](size_t view, std::string_view old_part, std::string_view new_part) {
        Model model = with_meshopt("TRIANGLES");
        model.views[view] = replaced(model.views[view], old_part, new_part);
        return error_of(model);
    };
    EXPECT_THAT(error_with(0, R"("count": 3)", R"("count": 300)"), HasSubstr("do not hold 300 elements"));
    EXPECT_THAT(error_with(0, R"("count": 3)", R"("count": 3e12)"), HasSubstr("the model would expand"));
    EXPECT_THAT(error_with(0, "EXPONENTIAL", "OCTAHEDRAL"), HasSubstr("byteStride: must be 4 or 8"));
    EXPECT_THAT(error_with(0, "ATTRIBUTES", "INDICES"), HasSubstr("byteStride: must be 2 or 4"));
    EXPECT_THAT(error_with(2, R"("count": 3)", R"("count": 4)"), HasSubstr("count: must be a multiple of 3"));
    EXPECT_THAT(error_with(0, "EXPONENTIAL", "COLOR"), HasSubstr("COLOR filter is not supported"));
}

TEST_F(Gltf, TakesTheUncompressedCopyOfWhatMeshoptCannotDecode) {
    Model model = with_meshopt("INDICES");
    model.views[0] = replaced(model.views[0], "EXPONENTIAL", "COLOR");
    model.buffer += R"(, "uri": "fallback.bin")";
    scratch.write("fallback.bin", triangle().binary);
    EXPECT_EQ(read(model).meshes.at(0).positions.at(2), Vec3f(0, 2, 0));
}

}  // namespace
}  // namespace halation::gltf_test
