#include <halation/halation.h>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numbers>
#include <random>

#include "support/scratch.h"

namespace halation {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

using std::numbers::pi;

// Two objects, of two materials, that reach from (0, 0, 0) to (2, 4, 1).
constexpr std::string_view model =
    "mtllib m.mtl\nv 0 0 0\nv 2 0 0\nv 0 4 0\nv 0 0 1\no seat\nusemtl fabric\nf 1 2 3\no leg\nusemtl wood\nf "
    "1 2 4\n";
constexpr std::string_view library = "newmtl fabric\nKd 1 0 0\nnewmtl wood\nKd 0 1 0\n";

class SceneFile : public testing::Test {
public:
    Scratch folder;

    SceneFile() {
        folder.write("models/chair.obj", model);
        folder.write("models/m.mtl", library);
    }

    Scene read(std::string_view text) { return load(folder.write("scene.toml", text)); }

    std::string error_of(std::string_view text) try {
        (void)info(read(text));
        return "no error";
    } catch (const FileError& error) {
        return error.what();
    }

    void expect_bounds(std::string_view keys, const Vec3d& low, const Vec3d& high) {
        const Box3d box = info(read(fmt::format("[[object]]\n{}", keys))).bounds;
        EXPECT_LT(distance(box.min, low) + distance(box.max, high), 1e-5) << keys;
    }

    [[nodiscard]] std::vector<Report> run_job(RenderJob job) const {
        std::vector<Report> reports;
        if (job.inputs.empty()) job.inputs = {folder / "scene.toml"};
        if (job.output.empty()) job.output = folder / "out/";
        run(job, [&](const Report& report) { reports.push_back(report); });
        return reports;
    }
};

std::vector<std::string> names_of(const Scene& scene) {
    std::vector<std::string> names;
    for (const ObjectInfo& object : info(scene).objects) names.push_back(object.name);
    return names;
}

const Material& material_of(const Scene& scene, std::string_view node) {
    const Node& found = *std::ranges::find(scene.nodes, node, &Node::name);
    return scene.materials[scene.meshes[found.meshes.at(0)].material];
}

TEST_F(SceneFile, EachTransformMovesAModelAsWorkedOutByHand) {
    const auto chair = [&](std::string_view keys, const Vec3d& low, const Vec3d& high) {
        expect_bounds(fmt::format("file = 'models/chair.obj'\n{}", keys), low, high);
    };
    chair("position = [1, 2, 3]\nscale = 2", {1, 2, 3}, {5, 10, 5});
    chair("rotation = [0, 90, 0]", {0, 0, -2}, {1, 4, 0});
    chair("rotation = [90, 90, 0]", {0, -1, -2}, {4, 0, 0});
    chair("rotation = { axis = [0, 0, 2], angle = 90 }", {-4, 0, 0}, {0, 2, 1});
    chair("rotation = [0, 1, 0, 0]", {-2, 0, -1}, {0, 4, 0});
    chair("look_at = [5, 0, 0]", {0, 0, -2}, {1, 4, 0});
    chair("mirror = 'x'", {-2, 0, 0}, {0, 4, 1});
    chair("shear = { xy = 1 }", {0, 0, 0}, {4, 4, 1});
    chair("transform = [[0, 1, 0, 5], [1, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]", {5, 0, 0}, {9, 2, 1});
    chair("fit = 2", {-0.5, -1, -0.25}, {0.5, 1, 0.25});
    chair("fit = [1, 9, 9]\nanchor = 'bottom'", {-0.5, 0, -0.25}, {0.5, 2, 0.25});
    chair("up = 'z'", {0, 0, -4}, {2, 1, 0});
}

TEST_F(SceneFile, AZUpModelStandsUprightUnlessToldOtherwise) {
    folder.write("post.stl",
                 "solid\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 0 "
                 "5\nendloop\nendfacet\nendsolid\n");
    expect_bounds("file = 'post.stl'", {0, 0, 0}, {1, 5, 0});
    expect_bounds("file = 'post.stl'\nup = 'y'", {0, 0, 0}, {1, 0, 5});
}

TEST_F(SceneFile, ShapesAndArraysFillTheBoundsThatTheirKeysSay) {
    expect_bounds("shape = 'sphere'\nradius = 2", Vec3d(-2), Vec3d(2));
    expect_bounds("shape = 'cylinder'\nradius = 1\nheight = 4", {-1, -2, -1}, {1, 2, 1});
    expect_bounds("shape = 'box'\narray = { kind = 'grid', count = [3, 1, 2], spacing = 2 }",
                  {-2.5, -0.5, -1.5}, {2.5, 0.5, 1.5});
    expect_bounds(
        "shape = 'box'\nscale = 0.2\narray = { kind = 'ring', count = 2, radius = 3, arc = 90, rise = 1 }",
        {-0.1, -0.1, -0.1}, {3.1, 1.1, 3.1});
    expect_bounds("shape = 'box'\narray = { kind = 'list', at = [[5, 0, 0], { scale = 2 }] }", Vec3d(-1),
                  {5.5, 1, 1});
    expect_bounds("shape = 'patch'\npoints = [[[0, 0, 0], [1, 0, 0]], [[0, 2, 0], [1, 2, 3]]]", {0, 0, 0},
                  {1, 2, 3});
    expect_bounds("shape = 'plane'\nsize = 2\ndisplace = { formula = 'x + 1', scale = 3 }", {-1, 0, -1},
                  {1, 6, 1});

    ColorImage ramp(2, 2);
    ramp.pixels = {{51, 51, 51, 255}, {51, 51, 51, 255}, {51, 51, 51, 255}, {51, 51, 51, 255}};
    save(ramp, folder / "grey.png");
    expect_bounds("shape = 'plane'\ndisplace = 'grey.png'", {-0.5, 0.2, -0.5}, {0.5, 0.2, 0.5});
}

TEST_F(SceneFile, RefiningChangesOnlyTheObjectThatAsks) {
    const SceneInfo all = info(read(R"(object = [
        { name = "cage", shape = "mesh", vertices = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]], faces = [[0, 1, 2, 3]] },
        { instance = "cage", subdivide = 2, unwrap = true },
        { instance = "cage" }])"));
    EXPECT_EQ(all.objects[0].triangles, 2);
    EXPECT_EQ(all.objects[1].triangles, 32);
    EXPECT_EQ(all.objects[2].triangles, 2);
}

TEST_F(SceneFile, EachObjectHasOneNameAndIdInTheFilesOrder) {
    const Scene scene = read(R"(
        camera = { eye = [0.5, 0.5, 9], target = [0.5, 0.5, 0] }
        object = [
            { instance = "crate", position = [9, 0, 0] },
            { file = "models/chair.obj" },
            { name = "pile", position = [0, 9, 0], group = [{ name = "crate", shape = "box" }, { shape = "plane" }] },
            { file = "models/chair.obj", separate = true, position = [0, 0, -1] },
            { name = "post", shape = "box", separate = true, position = [-9, 0, 0], array = { kind = "ring", count = 2 } }])");
    EXPECT_THAT(names_of(scene),
                ElementsAre("crate", "chair", "crate", "plane", "seat", "leg", "post.1", "post.2"));
    EXPECT_THAT(info(scene).groups, ElementsAre("pile", "chair", "post"));
    EXPECT_EQ(scene.meshes.size(), 4);
    const Frame frame = render(scene, {.size = {1, 1}, .layers = {"id"}});
    EXPECT_EQ(std::get<LayerValues<int32_t>>(frame.layers[0].values)[0], 2);
}

TEST_F(SceneFile, MaterialsAreInheritedReplacedAndChanged) {
    const Scene scene = read(R"(
        material.gold = { color = "#ff8000", metallic = 1 }
        material.dull = { base = "gold", roughness = 1 }
        object = [
            { file = "models/chair.obj", materials = { fabric = { roughness = 0.125 }, wood = "dull" } },
            { material = "gold", group = [{ name = "heir", shape = "box" }, { name = "own", shape = "box", material = { alpha = 0.5 } }] }])");
    EXPECT_EQ(material_of(scene, "seat").color, Vec3f(1, 0, 0));
    EXPECT_EQ(material_of(scene, "seat").roughness, 0.125);
    EXPECT_EQ(material_of(scene, "leg").metallic, 1);
    EXPECT_EQ(material_of(scene, "leg").roughness, 1);
    EXPECT_NEAR(material_of(scene, "heir").color.g, 0.21586, 1e-5);
    EXPECT_EQ(material_of(scene, "own").alpha_mode, AlphaMode::blend);
}

TEST_F(SceneFile, EachPartOfACombinationKeepsItsMaterialOrTakesItsParents) {
    const Scene scene = read(R"(
        material = [{ name = "red" }, { name = "blue" }]
        [[object]]
        shape = "union"
        resolution = 16
        material = "red"
        of = [{ shape = "box" }, { shape = "union", material = "blue", position = [0, 0.7, 0], of = [{ shape = "sphere" }] }])");
    ASSERT_EQ(scene.meshes.size(), 2);
    for (const Mesh& mesh : scene.meshes) {
        const float top = std::ranges::max(mesh.positions, {}, [](const Vec3f& p) { return p.y; }).y;
        EXPECT_EQ(scene.materials[mesh.material].name, top > 1 ? "blue" : "red");
    }
}

TEST_F(SceneFile, LightsHaveRealUnitsAndSwitchTheStudioOff) {
    // A white floor shows E / pi nits.
    const auto nits_under = [&](std::string_view light) {
        const Scene scene = read(fmt::format(R"(
            camera = {{ eye = [0, 1, 0], fov = 0.1 }}
            object = {{ shape = "plane", material = {{ color = 1, specular = 0 }} }}
            light = {{ {} }})",
                                             light));
        return render(scene, {.size = {1, 1}}, Pixels::linear).linear.pixels[0].g;
    };
    EXPECT_NEAR(nits_under("kind = 'sun', position = [0, 3, 4], lux = 10"), 10 * 0.6 / pi, 0.01);
    EXPECT_NEAR(nits_under("kind = 'point', position = [0, 2, 0], lumens = 100"), 100 / (4 * pi) / 4 / pi,
                0.01);
    EXPECT_NEAR(
        nits_under("kind = 'spot', position = [0, 2, 0], lumens = 10, inner_angle = 60, outer_angle = 60"),
        10 / pi / 4 / pi, 0.01);
    EXPECT_NEAR(nits_under("kind = 'area', position = [0, 2, 0], size = 0.01, lumens = 10"), 10 / pi / 4 / pi,
                0.01);
    EXPECT_NEAR(nits_under("kind = 'environment', color = 0.5, intensity = 3"), 1.5, 0.02);
}

TEST_F(SceneFile, TheEnvironmentTurnsCounterClockwiseFromAbove) {
    LinearImage sky(64, 32);
    for (int i = 0; i < 64 * 32; ++i)
        sky.pixels[i] = Vec4f(Vec3f(std::abs(i % 64 - 32) < 8 ? 1 : 0), 1);  // Towards +X.
    save(sky, folder / "sky.exr");
    const Scene scene = read(R"(
        render = { env = "sky.exr", env_rotation = 90, background = "env" }
        camera = { eye = [0, 0, -5], target = [0, 0, -6] }
        object.shape = "box")");
    EXPECT_NEAR(render(scene, {.size = {1, 1}}, Pixels::linear).linear.pixels[0].g, 1, 0.01);
    EXPECT_EQ(std::ranges::count(scene.files, canonical(folder / "sky.exr")), 1);
}

TEST_F(SceneFile, GivenOptionsWinAndSetAsideWhatContradictsThem) {
    const Scene scene = read(
        "object.shape = 'box'\n[render]\nshutter = 0.1\nrenderer = 'path'\nsize = [4, 2]\neye = [1, 2, "
        "3]\nspp = 5");
    const RenderOptions own = with_settings(scene, {.spp = 9});
    EXPECT_TRUE(own.shutter && own.renderer == Renderer::path && own.size == Size(4, 2) && own.spp == 9 &&
                own.eye);
    const RenderOptions overruled = with_settings(scene, {.view = NamedView::top, .given = {"renderer"}});
    EXPECT_TRUE(!overruled.shutter && overruled.renderer == Renderer::raster && !overruled.eye);

    const Camera camera = Camera::orbit(Vec3d(0), 5, 0, 0, {3, 3}, 30, {0, 1, 0});
    EXPECT_EQ(LiveScene(scene).render({camera}, {.denoise = Denoise::off}).spp, 5);
}

TEST_F(SceneFile, ItsDiagnosticViewCanBeSwitchedOff) {
    const Scene scene = read("object.shape = 'box'\nrender.diagnostic = 'overdraw'");
    RenderOptions options;
    EXPECT_EQ(with_settings(scene, options).diagnostic, Diagnostic::overdraw);
    const std::vector<OptionInfo> all = describe_options();
    std::ranges::find(all, "diagnostic", &OptionInfo::name)->set(options, "off");
    EXPECT_FALSE(with_settings(scene, options).diagnostic);
}

TEST_F(SceneFile, AFolderGivesItsScenesEachWithItsOwnOptions) {
    folder.write("in/a.toml", "[render]\nsize = 3\nlayers = ['id']\n[[object]]\nshape = 'box'");
    folder.write("in/b.toml", "render.size = 5\nobject = [{ shape = 'box' }]");
    folder.write("in/Cargo.toml", "[package]\nversion = '1'\n[dependencies]\nobject = '0.36'");
    const std::vector<Report> reports = run_job({.inputs = {folder / "in"}});
    ASSERT_EQ(reports.size(), 2);
    EXPECT_THAT(reports[0].outputs, ElementsAre(folder / "out/a.png", folder / "out/a.id.png"));
    EXPECT_EQ(load_color_image(folder / "out/a.png").width, 3);
    EXPECT_EQ(load_color_image(folder / "out/b.png").width, 5);
}

TEST_F(SceneFile, NoOutputReplacesAFileThatItNames) {
    save(ColorImage(2, 2), folder / "scene.png");
    save(ColorImage(2, 2), folder / "x.id.png");
    folder.write("scene.toml", R"(render = { size = 3, layers = "id" }
        object = { shape = "box", material = { color_texture = "scene.png", normal_texture = "x.id.png" } })");
    EXPECT_THAT(run_job({.output = folder / "scene.png"})[0].error.value_or(""), HasSubstr("will not write"));
    EXPECT_THAT(run_job({.output = folder / "x.png"})[0].error.value_or(""), HasSubstr("will not write"));

    folder.write("scene.toml", "object.file = 'models/chair.obj'");
    EXPECT_EQ(std::ranges::count(referenced_files(folder / "scene.toml"), canonical(folder / "models/m.mtl")),
              1);
}

TEST_F(SceneFile, ItMayNotReadOutsideItsFolder) {
    folder.write("sky.hdr", "");
    for (const char* text :
         {"object.file = '../models/chair.obj'", "render.env = '../sky.hdr'",
          "light = { kind = 'environment', file = '../sky.hdr' }", "material.a.color_texture = '../sky.hdr'",
          "object = { shape = 'heights', image = '../sky.hdr' }"}) {
        EXPECT_THAT([&] { (void)load(folder.write("inner/scene.toml", text)); },
                    testing::ThrowsMessage<FileError>(HasSubstr("outside")))
            << text;
    }
    EXPECT_EQ(load(folder.write("inner/scene.toml", "object.file = '../models/chair.obj'"), {folder.folder()})
                  .meshes.size(),
              2);
}

TEST_F(SceneFile, MistakesNameTheLineAndTheCause) {
    folder.write("other.toml", "\n\n\nobject.file = 'scene.toml'");
    const std::pair<std::string, std::string> cases[]{
        {"[[object]]\nshape = 'sphere'\nraduis = 1",
         R"(line 3: unknown key "raduis" in this sphere; did you mean "radius"?)"},
        {"[[object]]\nradius = 1\nshap = 'sphere'",
         R"(line 3: unknown key "shap" in this object; did you mean "shape"?)"},
        {"[[object]]\nshape = 'box'\ncolor = 1",
         R"(line 3: unknown key "color" in this box; it belongs in a material)"},
        {"[[object]]\nshape = 'cube'", R"(did you mean "box"?)"},
        {"[camera]\nposition = [0, 0, 1]", R"(did you mean "eye"?)"},
        {"[[object]]\nshape = 'spere'", R"(line 2: there is no shape "spere"; did you mean "sphere"?)"},
        {"[[object]]\nshape = 'box'\nposition = [1, 2]", "line 3: position must be 3 numbers, not [1, 2]"},
        {"[[object]]\nshape = 'sphere'\nradius = nan", "line 3: radius must be a number above 0, not nan"},
        {"[[object]]\nshape = 'box'\nbody = {}", R"(line 3: this body needs "kind")"},
        {"\n[[light]]\ntype = 'sun'", R"(line 3: unknown key "type" in this light; did you mean "kind"?)"},
        {"[material.gold]\ncolor = [255, 200, 0]", "line 2: color must be"},
        {"[material.gold]\n[[object]]\nshape = 'box'\nmaterial = 'glod'",
         R"(line 4: there is no material "glod"; did you mean "gold"?)"},
        {"[[object]]\nfile = 'models/chair.obj'\nmaterials.fabrik.alpha = 1",
         R"(line 3: "chair" has no material "fabrik"; did you mean "fabric"?)"},
        {"[[object]]\nfile = 'sofa.glb'", R"(line 2: cannot find the file "sofa.glb")"},
        {"[[object]]\nname = 'a'\ngroup = [{ instance = 'a' }]",
         R"(line 3: the object "a" would contain itself)"},
        {"material.a.base = 'b'\nmaterial.b.base = 'a'", R"(line 2: the material "a" is its own base)"},
        {"object.file = 'other.toml'", R"(other.toml: line 4: "scene.toml" would include itself)"},
        {"[[object]]\nshape = 'formula'\nformula = 'x + sine(y)'", "line 3: column 5"},
        {"future = 1\nversion = 2", "line 2: this is version 2"},
        {"[render]\nbounce = 4", R"(line 2: there is no render option "bounce"; did you mean "bounces"?)"},
        {"[render]\n\nspp = 0", "line 3: spp must be from 1"},
        {"[render]\ncheckpoint = 'x'", "line 2: checkpoint writes a file"},
        {"[render]\nspp = 1é", "line 2: bad TOML"},
        {"[render]\nrenderer = path", "line 2: bad TOML"},
        {fmt::format("{} = 1", fmt::join(std::string(100'000, 'a'), ".")),
         "line 1: a key has too many dots"}};
    for (const auto& [text, message] : cases)
        EXPECT_THAT(error_of(text), AllOf(HasSubstr(".toml: line"), HasSubstr(message)));
}

TEST_F(SceneFile, WhatMultipliesIsRefusedBeforeItIsBuilt) {
    for (int i = 0; i < 40; ++i)
        folder.write(fmt::format("{}.toml", i),
                     fmt::format("object = [{{ file = '{0}.toml' }}, {{ file = '{0}.toml' }}]", i + 1));
    folder.write("40.toml", "object.shape = 'box'");
    EXPECT_THAT(error_of("object.file = '0.toml'"), HasSubstr("the limit is"));
    EXPECT_THAT(error_of("object = { shape = 'box', array = { kind = 'grid', count = [9e6, 9e6, 9e6] } }"),
                HasSubstr("instances; the limit is"));
}

TEST_F(SceneFile, TextAsWindowsSavesItGivesTheSameScene) {
    folder.write("models/top.obj", model);
    const Scene scene = read(
        "\xEF\xBB\xBFversion = 1\r\n[[object]]\r\nfile = \"models\\top.obj\"\r\n[[object]]\r\nfile = "
        "\"models\\\\\\u0063hair.obj\"\r\n");
    EXPECT_THAT(names_of(scene), ElementsAre("top", "chair"));
    EXPECT_THAT(scene.warnings, ElementsAre());
}

TEST_F(SceneFile, AnInstanceStandsWhereItsKeysWouldPutTheOriginal) {
    std::mt19937 random(3);
    const auto triple = [&] {
        return fmt::format("[{}, {}, {}]", random() % 90 + 1, random() % 90 + 1, random() % 90 + 1);
    };
    for (int i = 0; i < 20; ++i) {
        const std::string kept = "scale = " + triple(),
                          replaced = fmt::format("position = {}, rotation = {}", triple(), triple());
        const SceneInfo all =
            info(read(fmt::format("object = [{{ instance = 'a', {1} }}, {{ shape = 'box', {0}, {1} }}, {{ "
                                  "name = 'a', shape = 'box', {0}, look_at = {2} }}]",
                                  kept, replaced, triple())));
        EXPECT_TRUE(all.objects[0].bounds.min == all.objects[1].bounds.min &&
                    all.objects[0].bounds.max == all.objects[1].bounds.max)
            << i;
    }
}

TEST_F(SceneFile, AProgramBuildsOnASceneWithTheSameWords) {
    Scene scene;
    append(scene, load(folder / "models/chair.obj"), translation({10, 0, 0}));
    add_shape(scene, {shape::Box{Vec3d(2)}});
    add_to_scene(scene, "object = { name = 'block', shape = 'box', material = 'wood' }");
    EXPECT_THAT(names_of(scene), ElementsAre("seat", "leg", "", "block"));
    EXPECT_EQ(material_of(scene, "block").color, Vec3f(0, 1, 0));
    EXPECT_EQ(info(scene).bounds.size(), Vec3d(13, 5, 2));

    const size_t materials = scene.materials.size();
    const SceneValue object{
        SceneValue::Table{{"shape", {"box"}}, {"material", {SceneValue::Table{}}}, {"fit", {-1.0}}}};
    EXPECT_THAT([&] { add_to_scene(scene, {SceneValue::Table{{"object", object}}}); },
                testing::ThrowsMessage<Error>(testing::StartsWith("fit must be")));
    EXPECT_EQ(scene.materials.size(), materials);
}

TEST(Examples, EachSceneRendersWithoutWarnings) {
    int count = 0;
    for (const auto& entry : std::filesystem::directory_iterator(HALATION_EXAMPLES)) {
        if (!is_scene_file(entry)) continue;
        SCOPED_TRACE(entry.path());
        const Scene scene = load(entry);
        const Frame frame =
            render(scene, {.size = {24, 16}, .exposure = 0.0, .spp = 1, .denoise = Denoise::off});
        EXPECT_THAT(scene.warnings, ElementsAre());
        EXPECT_THAT(frame.warnings, ElementsAre());
        EXPECT_GT(std::ranges::count_if(frame.color.pixels, [](Rgba8 pixel) { return pixel.g > 30; }), 50);
        ++count;
    }
    EXPECT_GT(count, 10);
}

TEST_F(SceneFile, AMeshThatLosesDetailSaysSo) {
    EXPECT_THAT(read("\n[[object]]\nshape = 'menger'\niterations = 5\nresolution = 40").warnings,
                ElementsAre(HasSubstr("line 2: ")));
}

TEST_F(SceneFile, AFloorDoesNotCountInTheFramingUnlessItIsAlone) {
    const auto eye_for = [&](std::string_view objects) {
        return Vec3d(render(read(fmt::format("object = [{}]", objects)), {.size = {8, 8}})
                         .camera.opengl_camera_to_world[3]);
    };
    const Vec3d alone = eye_for("{shape = 'box'}");
    EXPECT_LT(distance(eye_for("{shape = 'box'}, {shape = 'plane', size = 100}"), alone), 0.1);
    EXPECT_GT(length(eye_for("{shape = 'box'}, {shape = 'plane', size = 100, backdrop = false}")), 100);
    EXPECT_GT(length(eye_for("{shape = 'plane', size = 100}")), 100);
}

}  // namespace
}  // namespace halation
