// Several views, chosen parts, flat models and blank pictures.
#include <gmock/gmock.h>

#include <set>

#include "image/codecs.h"
#include "jobs/picture.h"
#include "jobs/selection.h"
#include "support/scenes.h"

namespace halation {
namespace {

using testing::ElementsAre;

std::vector<Frame> frames_from(const Scene& scene, const RenderOptions& options,
                               const std::vector<NamedView>& sides) {
    return render({fastest<Kernels>(), scene, options, {}}, load_environment(options), Pixels::both, sides);
}

double coverage(const Scene& scene, RenderOptions options = {}) {
    options.size = {64, 64};
    return mean_of(linear(scene, options)).a;
}

TEST(Views, OrthographicOnesShareAScaleAndAllAnExposure) {
    Material lamp;
    lamp.emission = Vec3f(50);
    Scene scene = scene_of(sphere_mesh(3), lambert(Vec3f(0.5f)), scaling({4, 1, 1}));
    add_object(scene, sphere_mesh(3), lamp, translation({3, 0, 0}));
    const auto frames =
        frames_from(scene, {.size = {200, 200}, .ortho = true}, {NamedView::front, NamedView::right});
    // The length of 8 fills 92% of the width, and from the end only a unit disc shows.
    EXPECT_NEAR(mean_of(frames[1].linear).a, std::numbers::pi * std::pow(0.92 / 8, 2), 0.002);
    EXPECT_EQ(frames[0].exposure, frames[1].exposure);
}

TEST(Views, ASheetHoldsEachViewAsItIsAloneAboveItsOwnLabel) {
    Scratch folder;
    RenderJob job{
        .inputs = {folder.write("a.obj", "v 0 0 0\nv 2 0 0\nv 0 1 0\nv 0 0 3\nf 1 2 3\nf 1 2 4\nf 1 3 4\n")},
        .options = {.size = {64, 40}},
        .views = read_views("all")};
    for (const char* output : {"sheet.png", "{view}.png"}) {
        job.output = folder / output;
        ASSERT_TRUE(run(job, [](const Report& /*report*/) {}));
    }
    const auto picture = [&](const std::string& name) {
        return decode_image(read_file(folder / (name + ".png"))).image;
    };
    const ColorImage sheet = picture("sheet");
    ASSERT_EQ(sheet.width, 4 * 64);
    ASSERT_EQ(sheet.height, 2 * (40 + 16));
    std::set<std::vector<int>> labels;
    for (int i = 0; const char* view : {"front", "right", "back", "left", "top", "bottom", "iso"}) {
        const int left = i % 4 * 64, top = i++ / 4 * 56;
        const ColorImage alone = picture(view);
        for (int y = 0; y < 40; ++y)
            ASSERT_TRUE(std::equal(&alone.at(0, y), &alone.at(0, y) + 64, &sheet.at(left, top + y))) << view;
        std::vector<int> label(size_t{64} * 16);
        for (int p = 0; p < 64 * 16; ++p) label[p] = sheet.at(left + p % 64, top + 40 + p / 64).g;
        labels.insert(label);
    }
    EXPECT_EQ(labels.size(), 7);
}

TEST(Views, AFileCamerasWideShotIsNotCropped) {
    Scene scene = scene_of(square_mesh(), {}, scaling({2, 1, 1}));
    scene.nodes.push_back({"", {}, translation({0, 0, 1}), {}});
    scene.cameras.push_back({.node = 1, .fov = 90, .aspect = 2});
    EXPECT_NEAR(coverage(scene), 0.5, 1e-3);
    EXPECT_NEAR(coverage(scene, {.fov = 90}), 1, 1e-3);
}

// car { wheel[1] (id 1) { nut (id 2) }, wheel2 (id 3) }, a node called 1 (id 4), and a bone.
Scene garage() {
    Scene scene = scene_of(square_mesh(), {});
    const auto at = [](double x) { return translation({x, 0, 0}); };
    scene.nodes = {{"car", {}, at(0), {}},    {"wheel[1]", 0, at(0), {0}}, {"nut", 1, at(5), {0}},
                   {"wheel2", 0, at(9), {0}}, {"1", {}, at(50), {0}},      {"bone", {}, at(0), {}}};
    return scene;
}

TEST(Parts, PatternsTakeNamesThenIdsThenWildcardsWithWhatIsBelow) {
    const Scene scene = garage();
    EXPECT_THAT(hidden_nodes(scene, {.hide = {"wheel[1]"}}), ElementsAre(1, 2));
    EXPECT_THAT(hidden_nodes(scene, {.hide = {"wh*"}}), ElementsAre(1, 2, 3));
    EXPECT_THAT(hidden_nodes(scene, {.hide = {"1", "3"}}), ElementsAre(3, 4));
    EXPECT_THAT(hidden_nodes(scene, {.show = {"car"}, .hide = {"nut"}}), ElementsAre(2, 4, 5));
    EXPECT_THAT([&] { (void)hidden_nodes(scene, {.show = {"bone"}}); },
                testing::ThrowsMessage<Error>(testing::EndsWith("car, wheel[1], nut, wheel2, 1")));
    EXPECT_THAT(info(scene).groups, ElementsAre("car"));
}

TEST(Parts, TheFrameFitsWhatShows) {
    EXPECT_NEAR(coverage(garage(), {.show = {"nut"}, .view = NamedView::front, .ortho = true}), 0.92 * 0.92,
                0.01);
}

// A square seen within 40 degrees of square on covers over a quarter of a tight frame, however it is turned.
TEST(FlatModels, ShowTheirFaceWhicheverWayTheyLie) {
    Random random(5);
    std::vector<Mat4d> turns{
        Mat4d(1), scaling({-1, 1, 1}), scaling({1, 1, -1}),
        look_at(Vec3d(0), {0.5, 0, 0.866}, {0, 1, 0}) * rotation({0, 1, 0}, std::numbers::pi / 2)};
    for (int quarter = 1; quarter < 4; ++quarter) {
        for (const Vec3d axis : {Vec3d(1, 0, 0), Vec3d(0, 1, 0)})
            turns.push_back(rotation(axis, quarter * std::numbers::pi / 2));
    }
    for (int i = 0; i < 40; ++i) turns.push_back(translation(random.point(1e3)) * random.turn());
    Material one_sided;
    one_sided.double_sided = false;
    for (size_t i = 0; i < turns.size(); ++i) {
        EXPECT_GT(coverage(scene_of(square_mesh(), one_sided, turns[i])), 0.25) << i;
        EXPECT_GT(coverage(scene_of(square_mesh(), {}, turns[i]), {.up = Axis::z}), 0.25) << i;
        EXPECT_GT(coverage(scene_of(sphere_mesh(3), one_sided, turns[i] * scaling({1, 1, 0.02}))), 0.4) << i;
        // From its end, a rod would be a disc that fills the frame.
        EXPECT_LT(coverage(scene_of(sphere_mesh(3), {}, turns[i] * scaling({0.02, 0.02, 1}))), 0.04) << i;
    }
}

TEST(FlatModels, ALineOfPointsIsNotSeenEndOn) {
    Mesh mesh;
    const Vec3f towards_camera(0.4698f, 0.3420f, 0.8138f);  // 30 degrees round and 20 up.
    for (uint32_t i = 0; i < 10; ++i)
        mesh.positions.push_back(towards_camera * float(i)), mesh.points.push_back(i);
    const double one_point = std::numbers::pi * 1.5 * 1.5 / (64 * 64);
    EXPECT_GT(coverage(scene_of(mesh, {}), {.point_size = 3}), 6 * one_point);
}

TEST(Blank, IsTrueExactlyWhenNothingShows) {
    Scene clear_texture = scene_of(square_mesh(), unlit(Vec3f(1), 0.9f));
    clear_texture.materials[0].alpha_texture = add_texture(clear_texture, image_of(1, {{255, 255, 255, 0}}));
    Scene holes = clear_texture;
    holes.materials[0].alpha_mode = AlphaMode::mask;
    Material glass;
    glass.transmission = 1;
    const std::pair<Scene, bool> cases[] = {{scene_of(square_mesh(), unlit(Vec3f(0))), false},
                                            {scene_of(square_mesh(), unlit(Vec3f(1), 0.2f)), false},
                                            {scene_of(sphere_mesh(2), glass, scaling(Vec3d(0.5))), false},
                                            {scene_of(square_mesh(), {}, translation({0, 0, 5})), true},
                                            {scene_of(square_mesh(), unlit(Vec3f(1), 0)), true},
                                            {clear_texture, true},
                                            {holes, true}};
    RenderOptions options = path_options(16, 4);
    options.env = Sky::studio;
    options.denoise = Denoise::builtin;
    for (const Renderer renderer : {Renderer::raster, Renderer::whitted, Renderer::path}) {
        for (const auto& background : std::vector<decltype(options.background)>{
                 Background::transparent, Background::env, Rgba8{0, 0, 0, 255}}) {
            options.renderer = renderer;
            options.background = background;
            for (size_t i = 0; i < std::size(cases); ++i)
                EXPECT_EQ(render(cases[i].first, options).blank, cases[i].second)
                    << "renderer " << int(renderer) << ", case " << i;
        }
    }
}

}  // namespace
}  // namespace halation
