#include <cmath>

#include "formats/gltf_builder.h"

namespace halation::gltf_test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

auto named(const std::string& name) { return Field(&Node::name, name); }

Model with_material(const std::string& material) {
    Model model = triangle();
    model.floats(2, {0, 0, 1, 0, 0, 1});
    model.view<char>({'p', 'n', 'g'});
    model.primitives = R"({"material": 0, "attributes": {"POSITION": 0, "TEXCOORD_0": 1, "TEXCOORD_1": 1}})";
    model.more = R"(, "materials": [)" + material + R"(],
        "textures": [{"source": 0, "sampler": 0}, {"source": 1}, {"source": 2}, {"source": 3},
                     {"extensions": {"KHR_texture_basisu": {"source": 0}}},
                     {"source": 0, "extensions": {"EXT_texture_webp": {"source": 1}}},
                     {"source": 0, "extensions": {"KHR_texture_basisu": {"source": 1}}}],
        "samplers": [{"magFilter": 9728, "wrapS": 33071, "wrapT": 33648}],
        "images": [{"bufferView": 2}, {"uri": "data:image/png;base64,Zm9vYg=="}, {"uri": "old%20oak.png"}, {"uri": "gone.png"}])";
    return model;
}

TEST_F(Gltf, ScalesThenRotatesThenTranslatesInDouble) {
    Model model = triangle();
    model.nodes = R"({"scale": [2, 3, 4], "rotation": [0, 0, 1, 1], "translation": [4500000.125, 0, 0]},
                     {"matrix": [1, 0, 0, 0, 5, 1, 0, 0, 0, 0, 1, 0, 7, 8, 9, 1], "mesh": 0})";
    const Scene scene = read(model);
    EXPECT_LT(glm::distance(scene.nodes.at(0).transform * Vec4d(1), Vec4d(4499997.125, 2, 4, 1)), 1e-8);
    EXPECT_EQ(scene.nodes.at(1).transform * Vec4d(0, 1, 0, 1), Vec4d(12, 9, 9, 1));
}

TEST_F(Gltf, ReadsTheDefaultSceneElseTheFirstElseEveryRoot) {
    Model model = triangle();
    model.nodes =
        R"({"name": "a", "mesh": 0}, {"name": "b", "children": [3, 0]}, {"name": "c", "mesh": 0}, {"name": "d", "mesh": 0})";
    const Scene all = read(model);
    EXPECT_THAT(all.nodes, ElementsAre(named("b"), named("d"), named("a"), named("c")));
    EXPECT_EQ(all.nodes.at(2).parent, 0);
    EXPECT_EQ(all.meshes.size(), 1);
    model.more = R"(, "scenes": [{"nodes": [2]}, {"nodes": [3]}])";
    EXPECT_THAT(read(model).nodes, ElementsAre(named("c")));
    model.more += R"(, "scene": 1)";
    EXPECT_THAT(read(model).nodes, ElementsAre(named("d")));
}

TEST_F(Gltf, DoesNotReadWhatTheSceneDoesNotUse) {
    Model model = triangle();
    model.nodes = R"({"mesh": 0}, {"mesh": 99})";
    model.accessors.emplace_back(R"({"count": -1})");
    model.more =
        R"(, "scenes": [{"nodes": [0]}], "images": [{"uri": "gone.png"}], "materials": [{"alphaMode": 3}])";
    EXPECT_THAT(read(model).warnings, IsEmpty());
}

TEST_F(Gltf, RefusesNodesThatAreNotATree) {
    Model model = triangle();
    model.nodes = R"({"children": [2]}, {"children": [2]}, {})";
    EXPECT_THAT(error_of(model), HasSubstr("nodes[1].children[0]: nodes[2] is in the scene already"));
    model.nodes = R"({"children": [1]}, {"children": [0]})";
    EXPECT_THAT(error_of(model), HasSubstr("cycle"));
    model.more = R"(, "scenes": [{"nodes": [0]}])";
    EXPECT_THAT(error_of(model), HasSubstr("nodes[1].children[0]: nodes[0] is in the scene already"));
}

TEST_F(Gltf, RefusesTransformsThatAreProjectiveOrOverflow) {
    Model model = triangle();
    model.nodes = R"({"matrix": [1, 0, 0, 7, 0, 1, 0, 8, 0, 0, 1, 9, 0, 0, 0, 1]})";
    EXPECT_THAT(error_of(model), HasSubstr("nodes[0].matrix: its last row"));
    model.nodes = R"({"scale": [1e30, 1, 1], "children": [1]}, {"scale": [1e30, 1, 1]})";
    EXPECT_THAT(error_of(model), HasSubstr("nodes[1]: its transform"));
}

TEST_F(Gltf, ReadsAVeryDeepHierarchy) {
    constexpr int depth = 50'000;
    Model model = triangle();
    for (int i = 0; i < depth; ++i) model.nodes += fmt::format(R"(,{{"children": [{}]}})", i);
    EXPECT_EQ(read(model).nodes.at(depth).parent, depth - 1);
    for (int i = depth; i < 2 * depth; ++i) model.nodes += fmt::format(R"(,{{"children": [{}]}})", i);
    EXPECT_THAT(error_of(model), HasSubstr("has 100001 levels of nodes"));
}

TEST_F(Gltf, KeepsPlacedCamerasInTheFilesOrder) {
    Model model = triangle();
    model.nodes =
        R"({"camera": 2, "name": "tripod"}, {"camera": 0, "name": "crane"}, {"camera": 3, "mesh": 0})";
    model.more = R"(, "cameras": [
        {"name": "wide", "type": "perspective", "perspective": {"yfov": 1.5707963267948966, "znear": 0.1}},
        {"name": "unplaced", "type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}},
        {"type": "orthographic", "orthographic": {"xmag": 1, "ymag": 3, "znear": 0, "zfar": 10}},
        {"type": "perspective", "perspective": {"yfov": 45, "znear": 0.1}}])";
    const Scene scene = read(model);
    EXPECT_THAT(scene.cameras,
                ElementsAre(AllOf(Field(&SceneCamera::name, "wide"), Field(&SceneCamera::node, 1),
                                  Field(&SceneCamera::fov, testing::DoubleEq(90)),
                                  Field(&SceneCamera::near, 0.1), Field(&SceneCamera::far, INFINITY)),
                            AllOf(Field(&SceneCamera::name, "tripod"), Field(&SceneCamera::ortho, true),
                                  Field(&SceneCamera::height, 6), Field(&SceneCamera::far, 10))));
    EXPECT_THAT(scene.warnings, ElementsAre(HasSubstr("cameras[3]: is left out")));
}

TEST_F(Gltf, ReadsPunctualLights) {
    Model model = triangle();
    for (int i = 0; i < 3; ++i)
        model.nodes += fmt::format(R"(,{{"extensions": {{"KHR_lights_punctual": {{"light": {}}}}}}})", i);
    model.more = R"(, "extensions": {"KHR_lights_punctual": {"lights": [
        {"type": "point", "range": 4, "color": [1, 0.5, 0]}, {"type": "directional", "intensity": 3},
        {"type": "spot", "spot": {"innerConeAngle": 0.25, "outerConeAngle": 0.5}}]}})";
    EXPECT_THAT(read(model).lights,
                ElementsAre(AllOf(Field(&Light::kind, LightKind::point), Field(&Light::range, 4),
                                  Field(&Light::color, Vec3f(1, 0.5, 0))),
                            AllOf(Field(&Light::kind, LightKind::sun), Field(&Light::intensity, 3),
                                  Field(&Light::node, 2)),
                            AllOf(Field(&Light::kind, LightKind::spot), Field(&Light::inner_angle, 0.25),
                                  Field(&Light::outer_angle, 0.5), Field(&Light::range, INFINITY))));
}

TEST_F(Gltf, AnEmptyMaterialIsRoughWhiteSingleSidedMetal) {
    const Material material = read(with_material("{}")).materials.at(0);
    EXPECT_EQ(material.color, Vec3f(1));
    EXPECT_EQ(material.metallic, 1);
    EXPECT_EQ(material.roughness, 1);
    EXPECT_FALSE(material.double_sided);
    EXPECT_FALSE(material.unlit);
}

TEST_F(Gltf, ReadsMaterialFactors) {
    const Scene scene = read(with_material(R"({"alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true,
        "pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 0, 0.75], "metallicFactor": 0.5, "roughnessFactor": 7},
        "emissiveFactor": [1, 0.5, 0], "normalTexture": {"index": 0, "scale": -2}, "occlusionTexture": {"index": 0, "strength": 0.5},
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 8}, "KHR_materials_unlit": {}}})"));
    EXPECT_THAT(
        scene.materials.at(0),
        AllOf(Field(&Material::alpha_mode, AlphaMode::mask), Field(&Material::alpha_cutoff, 0.25),
              Field(&Material::double_sided, true), Field(&Material::color, Vec3f(1, 0.5, 0)),
              Field(&Material::alpha, 0.75), Field(&Material::metallic, 0.5), Field(&Material::roughness, 1),
              Field(&Material::emission, Vec3f(8, 4, 0)), Field(&Material::normal_scale, -2),
              Field(&Material::occlusion_strength, 0.5), Field(&Material::unlit, true)));
    EXPECT_THAT(scene.warnings, ElementsAre(HasSubstr("roughnessFactor: 7 is out of range")));
}

TEST_F(Gltf, ReadsSpecularIorAndSheen) {
    const Scene scene = read(with_material(R"({"extensions": {"KHR_materials_ior": {"ior": 2},
        "KHR_materials_specular": {"specularFactor": 0.5, "specularColorFactor": [2, 1, 0]},
        "KHR_materials_sheen": {"sheenColorFactor": [0, 0.5, 1], "sheenRoughnessFactor": 0.25}}})"));
    EXPECT_THAT(scene.materials.at(0), AllOf(Field(&Material::ior, 2), Field(&Material::specular, 0.5),
                                             Field(&Material::specular_color, Vec3f(2, 1, 0)),
                                             Field(&Material::sheen_color, Vec3f(0, 0.5, 1)),
                                             Field(&Material::sheen_roughness, 0.25)));
    EXPECT_TRUE(scene.warnings.empty());
}

TEST_F(Gltf, ReadsClearcoatDispersionAnisotropyAndIridescence) {
    const Scene scene = read(with_material(R"({"extensions": {
        "KHR_materials_clearcoat": {"clearcoatFactor": 0.5, "clearcoatRoughnessFactor": 0.25, "clearcoatTexture": {"index": 0},
                                    "clearcoatRoughnessTexture": {"index": 1}, "clearcoatNormalTexture": {"index": 0, "scale": 3}},
        "KHR_materials_volume": {"thicknessFactor": 4, "thicknessTexture": {"index": 0}}, "KHR_materials_dispersion": {"dispersion": 5},
        "KHR_materials_anisotropy": {"anisotropyStrength": 0.75, "anisotropyRotation": -2, "anisotropyTexture": {"index": 0}},
        "KHR_materials_iridescence": {"iridescenceFactor": 1, "iridescenceThicknessMaximum": 600,
                                      "iridescenceTexture": {"index": 0}, "iridescenceThicknessTexture": {"index": 1}}}})"));
    const Material& m = scene.materials.at(0);
    EXPECT_THAT((std::array{m.clearcoat, m.clearcoat_roughness, m.clearcoat_normal_scale}),
                ElementsAre(0.5, 0.25, 3));
    EXPECT_THAT((std::array{m.thickness, m.dispersion, m.anisotropy, m.anisotropy_rotation}),
                ElementsAre(4, 5, 0.75, -2));
    EXPECT_THAT((std::array{m.iridescence, m.iridescence_ior, m.iridescence_min_thickness,
                            m.iridescence_max_thickness}),
                ElementsAre(1, 1.3f, 100, 600));
    EXPECT_TRUE(m.clearcoat_normal_texture && m.thickness_texture && m.anisotropy_texture);
    EXPECT_NE(m.clearcoat_texture.value().image, m.clearcoat_roughness_texture.value().image);
    EXPECT_NE(m.iridescence_texture.value().image, m.iridescence_thickness_texture.value().image);
    EXPECT_THAT(scene.warnings, IsEmpty());
}

TEST_F(Gltf, SpecularGlossinessTakesThePlaceOfItsFallback) {
    const Scene scene = read(with_material(R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 3}},
        "extensions": {"KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": [1, 0.5, 0, 0.25],
        "specularFactor": [0, 0.25, 1], "glossinessFactor": 0.75, "specularGlossinessTexture": {"index": 0}}}})"));
    const Material& m = scene.materials.at(0);
    EXPECT_THAT((std::array{m.metallic, m.ior, m.specular, m.roughness, m.alpha}),
                ElementsAre(0, 0, 1, 0.25, 0.25));
    EXPECT_EQ(m.color, Vec3f(1, 0.5, 0));
    EXPECT_EQ(m.specular_color, Vec3f(0, 0.25, 1));
    EXPECT_TRUE(m.specular_color_texture && m.glossiness_texture && !m.color_texture && !m.roughness_texture);
    EXPECT_THAT(scene.warnings, IsEmpty());
}

TEST_F(Gltf, TakesAWebpImageButTheFallbackForKtx) {
    const Scene scene =
        read(with_material(R"({"normalTexture": {"index": 5}, "emissiveTexture": {"index": 6}})"));
    EXPECT_EQ(scene.images.at(scene.materials.at(0).normal_texture.value().image).name, "images[1]");
    EXPECT_EQ(scene.images.at(scene.materials.at(0).emission_texture.value().image).name, "images[0]");
    EXPECT_THAT(scene.warnings, IsEmpty());
}

TEST_F(Gltf, GlassIsSolidOnlyWithAThickness) {
    const auto glass = [&](const std::string& volume) {
        return read(
                   with_material(
                       R"({"extensions": {"KHR_materials_transmission": {"transmissionFactor": 0.5}, "KHR_materials_volume": )" +
                       volume + "}}"))
            .materials.at(0);
    };
    EXPECT_THAT(glass(R"({"attenuationColor": [1, 0, 0]})"),
                AllOf(Field(&Material::transmission, 0.5), Field(&Material::solid, false),
                      Field(&Material::attenuation_color, Vec3f(1))));
    EXPECT_THAT(glass(R"({"thicknessFactor": 1, "attenuationColor": [1, 0, 0], "attenuationDistance": 3})"),
                AllOf(Field(&Material::solid, true), Field(&Material::attenuation_color, Vec3f(1, 0, 0)),
                      Field(&Material::attenuation_distance, 3)));
}

TEST_F(Gltf, FindsImagesInViewsDataUrisAndFiles) {
    scratch.write("old oak.png", "oak");
    const Scene scene = read(with_material(R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0},
        "metallicRoughnessTexture": {"index": 1, "texCoord": 1}}, "normalTexture": {"index": 2},
        "occlusionTexture": {"index": 3}, "emissiveTexture": {"index": 4}})"));
    const auto content = [&](const std::optional<Texture>& texture) {
        return bytes_of(scene.images.at(texture.value().image).bytes);
    };
    const Material& material = scene.materials.at(0);
    EXPECT_EQ(content(material.color_texture), "png");
    EXPECT_EQ(content(material.metallic_texture), "foob");  // RFC 4648's test vector.
    EXPECT_EQ(content(material.roughness_texture), "foob");
    EXPECT_EQ(content(material.normal_texture), "oak");
    EXPECT_THAT(material.roughness_texture,
                testing::Optional(AllOf(Field(&Texture::uv_set, 1), Field(&Texture::wrap_u, Wrap::repeat))));
    EXPECT_THAT(material.color_texture, testing::Optional(AllOf(Field(&Texture::wrap_u, Wrap::clamp),
                                                                Field(&Texture::wrap_v, Wrap::mirror),
                                                                Field(&Texture::pixelated, true))));
    EXPECT_FALSE(material.alpha_texture || material.occlusion_texture || material.emission_texture);
    EXPECT_THAT(scene.warnings, ElementsAre(HasSubstr("gone.png"), HasSubstr("KHR_texture_basisu")));
}

// After the extension's own example, which maps into the image's lower left quarter.
TEST_F(Gltf, TransformsTextureCoordinates) {
    const Scene scene = read(with_material(
        R"({"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "extensions":
        {"KHR_texture_transform": {"offset": [0, 1], "rotation": 1.57079632679, "scale": [0.5, 0.25], "texCoord": 1}}}}})"));
    const Texture texture = scene.materials.at(0).alpha_texture.value();
    EXPECT_EQ(texture.uv_set, 1);
    EXPECT_LT(glm::distance(texture.uv_transform * Vec3f(1, 0, 1), Vec2f(0, 0.5)), 1e-6);
    EXPECT_LT(glm::distance(texture.uv_transform * Vec3f(0, 1, 1), Vec2f(0.25, 1)), 1e-6);
}

TEST_F(Gltf, WarnsOnlyOfExtensionsThatThePictureWouldShow) {
    Model model =
        with_material(R"({"extensions": {"KHR_materials_diffuse_transmission": {}, "KHR_xmp_json_ld": {}}})");
    model.more += R"(, "extensionsRequired": ["KHR_xmp_json_ld", "KHR_animation_pointer"])";
    EXPECT_THAT(read(model).warnings, ElementsAre(HasSubstr("KHR_materials_diffuse_transmission")));
}

TEST_F(Gltf, ChoosesAVariantByNameOrIndex) {
    Model model = triangle();
    const auto material_for = [&](const std::string& variant) -> std::string {
        try {
            const Scene scene = load(scratch.write("model.glb", model.glb()), {.variant = variant});
            return scene.materials.at(scene.meshes.at(0).material).name;
        } catch (const FileError& error) {
            return error.what();
        }
    };
    EXPECT_THAT(material_for("red"), HasSubstr("has no variants"));
    model.primitives =
        R"({"material": 0, "attributes": {"POSITION": 0}, "extensions": {"KHR_materials_variants":
        {"mappings": [{"material": 1, "variants": [3, 0]}, {"material": 2, "variants": [1]}]}}})";
    model.more =
        R"(, "materials": [{"name": "a"}, {"name": "b"}, {"name": "c"}], "extensions": {"KHR_materials_variants":
        {"variants": [{"name": "red"}, {"name": "0"}, {"name": "plain"}, {"name": "rose"}]}})";
    EXPECT_THAT(read(model).variants, ElementsAre("red", "0", "plain", "rose"));
    EXPECT_EQ(material_for(""), "a");
    EXPECT_EQ(material_for("red"), "b");
    EXPECT_EQ(material_for("plain"), "a");
    EXPECT_EQ(material_for("0"), "c");
    EXPECT_EQ(material_for("3"), "b");
    EXPECT_THAT(material_for("4"),
                HasSubstr(R"(no variant "4"; its variants are "red", "0", "plain", "rose")"));
}

TEST_F(Gltf, ReadsVisibilityAndCopies) {
    Model model = triangle();
    model.floats(3, {10, 0, 0, 0, 20, 0});
    model.accessor<int8_t>(5120, 4, {0, 0, 0, 127, 0, 0, 90, 90}, true);
    model.floats(3, {1, 1, 1, 2, 3, 4});
    model.nodes = R"({"mesh": 0, "extensions": {"KHR_node_visibility": {"visible": false}}},
        {"mesh": 0, "extensions": {"KHR_node_visibility": {},
         "EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1, "ROTATION": 2, "SCALE": 3}}}})";
    const Scene scene = read(model);
    EXPECT_THAT(scene.nodes, ElementsAre(Field(&Node::visible, false), Field(&Node::visible, true)));
    ASSERT_EQ(scene.nodes[1].copies.size(), 2);
    EXPECT_EQ(scene.nodes[1].copies[0] * Vec4d(1), Vec4d(11, 1, 1, 1));
    EXPECT_LT(glm::distance(scene.nodes[1].copies[1] * Vec4d(1), Vec4d(-3, 22, 4, 1)), 1e-12);

    model.nodes = replaced(model.nodes, R"("SCALE": 3)", R"("SCALE": 0)");
    EXPECT_THAT(error_of(model), HasSubstr("SCALE: accessors[0] has 3 elements, but there are 2 instances"));
    model.accessors[1] = R"({"componentType": 5126, "count": 700000000, "type": "VEC3"})";
    EXPECT_THAT(error_of(model), HasSubstr("the model would expand"));
}

TEST_F(Gltf, ReadsMorphTargetsAndTheNodesWeightsBeforeTheMeshes) {
    Model model = row_of_vertices(4);
    model.indices({1, 2, 3});
    model.view<uint8_t>({2});
    model.view<float>({7, 8, 9});
    model.accessors.emplace_back(R"({"componentType": 5126, "count": 4, "type": "VEC3", "sparse": {"count": 1,
        "indices": {"bufferView": 2, "componentType": 5121}, "values": {"bufferView": 3}}})");
    model.primitives =
        R"({"indices": 1, "attributes": {"POSITION": 0}, "targets": [{"POSITION": 2}, {"COLOR_0": 2, "TANGENT": 0}]})";
    model.nodes = R"({"mesh": 0}, {"mesh": 0, "weights": [0, -1]})";
    const auto with_extras = [&](const std::string& extras) {
        return read(
            glb_of(replaced(model.json(), R"("name": "part")", R"("weights": [0.5, 0], "extras": )" + extras),
                   model.binary));
    };
    const Scene scene = with_extras(R"({"targetNames": ["smile"]})");
    const auto& targets = scene.meshes.at(0).morph_targets;
    EXPECT_EQ(targets.at(0).name, "smile");
    EXPECT_THAT(targets.at(0).positions, ElementsAre(Vec3f(0), Vec3f(7, 8, 9), Vec3f(0)));
    EXPECT_THAT(targets.at(1).colors, ElementsAre(Vec4f(0), Vec4f(7, 8, 9, 0), Vec4f(0)));
    EXPECT_THAT(scene.nodes.at(0).morph_weights, ElementsAre(0.5, 0));
    EXPECT_THAT(scene.nodes.at(1).morph_weights, ElementsAre(0, -1));
    EXPECT_THAT(with_extras("7").warnings, IsEmpty());
}

TEST_F(Gltf, ReadsSkinsWithEverySetOfJoints) {
    Model model = triangle();
    model.accessor<uint8_t>(5121, 4, {0, 1, 255, 255, 1, 0, 0, 0, 1, 0, 0, 0});
    model.floats(4, {0.5, 0.5, 0, 0, 3, 0, 0, 0, 0, 0, 0, 0});
    model.accessor<uint16_t>(5123, 4, {0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0});
    model.accessor<uint8_t>(5121, 4, {0, 0, 0, 255, 0, 0, 0, 0, 0, 0, 0, 0}, true);
    model.primitives =
        R"({"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2, "JOINTS_1": 3, "WEIGHTS_1": 4}})";
    model.nodes = R"({"mesh": 0, "skin": 0}, {}, {}, {"children": [2, 1]}, {})";
    const auto with_joints = [&](const std::string& joints) {
        model.more = R"(, "scenes": [{"nodes": [3, 0]}], "skins": [{"joints": )" + joints + "}]";
        return model;
    };
    const Scene scene = read(with_joints("[1, 2, 3]"));
    EXPECT_EQ(scene.nodes.at(3).skin, 0);
    EXPECT_THAT(scene.skins.at(0).joints, ElementsAre(2, 1, 0));
    EXPECT_THAT(scene.skins.at(0).mesh_to_joint, testing::Each(Mat4d(1)));
    const std::vector<Influence>& influences = scene.meshes.at(0).influences;
    ASSERT_EQ(influences.size(), 24);
    std::array<Vec3f, 3> weights{};  // Of each joint, for each vertex.
    for (size_t i = 0; i < 24; ++i) weights[i / 8][int(influences[i].joint)] += influences[i].weight;
    EXPECT_THAT(weights, ElementsAre(Vec3f(0.25, 0.25, 0.5), Vec3f(0, 1, 0), Vec3f(0, 1, 0)));
    EXPECT_THAT(scene.warnings, ElementsAre(HasSubstr("1 vertices have no weights")));

    EXPECT_THAT(error_of(with_joints("[1, 2]")),
                HasSubstr("nodes[0].skin: skins[0] has 2 joints, but the node's mesh uses joint 2"));
    EXPECT_THAT(error_of(with_joints(R"([1, 2, 3], "inverseBindMatrices": 2)")), HasSubstr("must be MAT4"));
    EXPECT_THAT(read(with_joints("[1, 2, 4]")).warnings,
                testing::Contains(HasSubstr("joints[2]: is not in the scene")));
}

}  // namespace
}  // namespace halation::gltf_test
