// Animations from files to pictures, and back to files.
#include <halation/convert.h>
#include <halation/info.h>
#include <halation/kinematics.h>

#include "formats/gltf_builder.h"
#include "support/scenes.h"

namespace halation {
namespace {

using namespace gltf_test;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Each channel has keys at 0 and 2 s.
struct AnimatedModel : Model {
    AnimatedModel() : Model(triangle()) { floats(1, {0, 2}); }

    void channel(const std::string& target, int components, const std::vector<float>& values,
                 std::string_view how = "LINEAR") {
        channels.push_back(fmt::format(R"({{"sampler": {}, "target": {}}})", samplers.size(), target));
        samplers.push_back(
            fmt::format(R"({{"input": 1, "output": {}, "interpolation": "{}"}})", accessors.size(), how));
        floats(components, values);
    }
    void pointer(std::string_view path, int components, const std::vector<float>& values) {
        channel(
            fmt::format(
                R"({{"path": "pointer", "extensions": {{"KHR_animation_pointer": {{"pointer": "{}"}}}}}})",
                path),
            components, values);
    }
    [[nodiscard]] Model finished() const {
        Model model = *this;
        model.more +=
            fmt::format(R"(, "animations": [{{"name": "act", "channels": [{}], "samplers": [{}]}}])",
                        fmt::join(channels, ","), fmt::join(samplers, ","));
        return model;
    }

    std::vector<std::string> channels, samplers;
};

class Animated : public Gltf {
protected:
    Scene through_glb(const Scene& scene) {
        EXPECT_THAT(save(scene, scratch / "again.glb").warnings, IsEmpty());
        Scene again = load(scratch / "again.glb");
        EXPECT_THAT(again.warnings, IsEmpty());
        return again;
    }
};

TEST_F(Animated, PointersReachCamerasLightsAndMaterialsAndSurviveConversion) {
    AnimatedModel model;
    model.primitives =
        R"({"attributes": {"POSITION": 0}, "material": 1, "targets": [{"POSITION": 0}, {"POSITION": 0}]})";
    model.nodes = R"({"mesh": 0, "scale": [1, -1, 1], "weights": [0.25, 0]},
                     {"camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}})";
    model.more = R"(, "cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point"}]}},
        "materials": [{}, {"emissiveFactor": [1, 0.5, 0], "alphaMode": "BLEND",
                           "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 0}}}])";
    model.channel(R"({"node": 0, "path": "rotation"})", 4, {0, 0, 0, 1, 0, 0, 1, 0});
    model.channel(R"({"node": 1, "path": "translation"})", 3,
                  {0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0}, "CUBICSPLINE");
    model.pointer("/nodes/0/weights/1", 1, {0, 1});
    model.pointer("/nodes/1/extensions/KHR_node_visibility/visible", 1, {1, 0});
    model.pointer("/cameras/0/perspective/yfov", 1, {0.25, 0.75});
    model.pointer("/extensions/KHR_lights_punctual/lights/0/intensity", 1, {2, 4});
    model.pointer("/materials/0/alphaCutoff", 1, {0, 1});  // Nothing uses it.
    model.pointer("/materials/1/pbrMetallicRoughness/baseColorFactor", 4, {1, 0, 0, 1, 0, 0, 1, 0.5});
    model.pointer("/materials/1/extensions/KHR_materials_emissive_strength/emissiveStrength", 1, {0, 8});
    const Scene original = read(model.finished());
    EXPECT_THAT(original.warnings, IsEmpty());
    for (const Scene& scene : {original, through_glb(original)}) {
        EXPECT_EQ(duration(scene.animations.at(find_animation(scene.animations, "act"))), 2);
        const Scene now = posed(scene, {0, 1});
        EXPECT_LT(distance(now.nodes[0].transform * Vec4d(1, 2, 0, 1), Vec4d(2, 1, 0, 1)), 1e-6);
        EXPECT_EQ(now.nodes[1].transform[3].x, 0.75);
        EXPECT_THAT(now.nodes[0].morph_weights, ElementsAre(0.25, 0.5));
        EXPECT_NEAR(now.cameras[0].fov, 28.647890, 1e-5);
        EXPECT_EQ(now.lights[0].intensity, 3);
        EXPECT_EQ(Vec4f(now.materials[0].color, now.materials[0].alpha), Vec4f(0.5, 0, 0.5, 0.75));
        EXPECT_EQ(now.materials[0].emission, Vec3f(4, 2, 0));
        EXPECT_TRUE(now.nodes[1].visible);
        EXPECT_FALSE(posed(scene, {0, 2}).nodes[1].visible);
    }
}

TEST_F(Animated, ABrokenChannelIsLeftOutWithAWarning) {
    AnimatedModel model;
    model.channel(R"({"node": 0, "path": "translation"})", 3, {0, 0, 0, 4, 0, 0});
    model.channel(R"({"node": 0, "path": "scale"})", 3, {1, 1, 1});
    model.channel(R"({"node": 0, "path": "rotation"})", 4, {0, 0, 0, 1, NAN, 0, 0, 1});
    model.channel(R"({"node": 7, "path": "scale"})", 1, {0});
    model.channel(R"({"node": 0, "path": "weights"})", 1, {0, 1});
    model.pointer("/scene", 1, {0, 1});
    const Scene scene = read(model.finished());
    EXPECT_THAT(
        scene.warnings,
        ElementsAre(
            "animations[0].samplers[1]: values has 3 numbers, but 2 keys need 6; a channel is left out",
            HasSubstr("must be finite"), HasSubstr("refers to nodes[7]"), HasSubstr("0 morph targets"),
            HasSubstr("cannot be animated")));
    EXPECT_EQ(info(scene).bounds.max.x, 1);
    EXPECT_EQ(info(scene, Moment{0, 1}).bounds.max.x, 3);

    Model garbled = triangle();
    garbled.more = R"(, "animations": 3)";
    EXPECT_THAT(read(garbled).warnings, ElementsAre(HasSubstr("every animation is left out")));
}

TEST_F(Animated, AColladaAnimationComesThroughAssimp) {
    const std::filesystem::path file = scratch.write("slide.dae", R"(<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1"><library_geometries><geometry id="g"><mesh>
<source id="p"><float_array id="pa" count="9">0 0 0 1 0 0 0 1 0</float_array><technique_common>
<accessor source="#pa" count="3" stride="3"><param name="X" type="float"/><param name="Y" type="float"/>
<param name="Z" type="float"/></accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles></mesh></geometry>
</library_geometries><library_animations><animation id="a">
<source id="t"><float_array id="ta" count="2">0 2</float_array><technique_common>
<accessor source="#ta" count="2"><param name="TIME" type="float"/></accessor></technique_common></source>
<source id="x"><float_array id="xa" count="2">0 8</float_array><technique_common>
<accessor source="#xa" count="2"><param name="X" type="float"/></accessor></technique_common></source>
<sampler id="s"><input semantic="INPUT" source="#t"/><input semantic="OUTPUT" source="#x"/></sampler>
<channel source="#s" target="n/place.X"/></animation></library_animations>
<library_visual_scenes><visual_scene id="w"><node id="n" name="slider"><translate sid="place">0 0 0</translate>
<instance_geometry url="#g"/></node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#w"/></scene></COLLADA>)");
    const Scene scene = load(file);
    EXPECT_EQ(duration(scene.animations.at(0)), 2);
    EXPECT_NEAR(info(scene, Moment{0, 0.5}).bounds.min.x, 2, 1e-6);
}

// Skinned and morphed balls, with and without normals, and something of every other kind that an animation
// changes.
Scene busy_scene() {
    Scene scene;
    Random random(5);
    const Texture noise = add_texture(scene, random.image(8, 8));
    for (int i = 0; i < 4; ++i) {
        Mesh mesh = sphere_mesh(2);
        if (i == 1) mesh.normals.clear();
        mesh.morph_targets = {{.positions = mesh.positions}};
        for (const Vec3f& position : mesh.positions) mesh.influences.push_back({position.y > 0 ? 1U : 0U, 1});
        add_object(scene, mesh, {.color_texture = noise, .normal_texture = noise},
                   translation({i - 1.5, 0, 0}) * scaling(Vec3d(0.4)));
    }
    scene.nodes.resize(7);
    scene.nodes[6].transform = translation({0, 0, 6});
    scene.skins = {{{4, 5}, std::vector(2, scene.nodes[0].transform)},
                   {{4, 5}, std::vector(2, scene.nodes[1].transform)}};
    scene.nodes[0].skin = 0, scene.nodes[1].skin = 1;
    scene.cameras = {{.node = 6}}, scene.lights = {{.node = 6}};
    using enum Subject;
    const auto track = [](Subject subject, uint32_t index, const char* property, std::vector<double> values) {
        return Track{subject, index, property, Interpolation::linear, {0, 1}, std::move(values)};
    };
    scene.animations = {
        {"bend",
         {track(node, 5, "rotation", {0, 0, 0, 1, 0.6, 0, 0, 0.8}),
          track(node, 2, "morph_weights", {0, 0.5})}},
        {"glow",
         {track(node, 3, "visible", {1, 0}), track(camera, 0, "fov", {30, 50}),
          track(light, 0, "intensity", {0, 90}), track(material, 0, "color", {1, 0, 0, 0, 1, 0}),
          track(material, 1, "color_texture.offset", {0, 0, 0.3, 0}),
          track(material, 2, "transmission", {0, 1}), track(node, 5, "scale", {1, 1, 1, 1, 2, 1})}}};
    return scene;
}

TEST_F(Animated, ALiveSceneAtAnyTimeLooksAsAFreshOneInThatPose) {
    const Scene scene = busy_scene();
    for (const Renderer renderer : {Renderer::raster, Renderer::path}) {
        RenderOptions options = path_options(48, 2);
        options.renderer = renderer, options.env = Sky::studio;
        options.eye = options.target = std::nullopt, options.fov = std::nullopt, options.camera = "0";
        LiveScene live(scene);
        auto before = live.render({}, options).color.pixels;
        for (const Moment& moment :
             {Moment{0, 0.5}, {0, 0.9}, {0, 0}, {1, 0.2}, {1, 0.7}, {1, 1}, {1, 0}, {0, 0.3}}) {
            live.set_time(moment);
            auto now = live.render({}, options).color.pixels;
            EXPECT_TRUE(now == render(posed(scene, moment), options).color.pixels)
                << moment.animation << " at " << moment.seconds;
            EXPECT_FALSE(moment.seconds > 0 && now == before);
            before = std::move(now);
        }
        EXPECT_THROW(live.set_time(Moment{2, 0}), std::invalid_argument);
    }
}

TEST_F(Animated, ACheckpointIsOfOneMoment) {
    LiveScene live(busy_scene());
    RenderOptions options = path_options(8, 1);
    options.checkpoint = scratch / "samples";
    live.set_time(Moment{0, 0.5});
    (void)live.render({}, options);
    EXPECT_NO_THROW((void)live.render({}, options));
    live.set_time(Moment{0, 0.6});
    EXPECT_THROW((void)live.render({}, options), FileError);
}

TEST_F(Animated, TangentsThatWereFoundAtRestTurnWithTheJoints) {
    Scene turned = busy_scene(), skinned = turned;
    for (Scene* scene : {&turned, &skinned}) {
        for (uint32_t node = 1; node < 4; ++node) scene->nodes[node].visible = false;
    }
    const Mat4d turn = rotation({0, 0, 1}, 0.3) * rotation({1, 0, 0}, 2);
    turned.nodes[0].skin.reset(), turned.nodes[0].transform = turn * turned.nodes[0].transform;
    skinned.nodes[4].transform = skinned.nodes[5].transform = turn;
    const RenderOptions options{.size = {48, 48}, .camera = "auto"};
    const auto a = render(turned, options).color.pixels, b = render(skinned, options).color.pixels;
    size_t different = 0;
    for (size_t i = 0; i < a.size(); ++i) different += std::abs(a[i].g - b[i].g) > 2 ? 1 : 0;
    EXPECT_LT(different, 10);
}

}  // namespace
}  // namespace halation
