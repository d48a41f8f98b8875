// Framing, exposure, backgrounds and options.
#include <gmock/gmock.h>

#include "support/scenes.h"

namespace halation {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

// Of what shows, as shares of the picture's width and height.
Box3d outline_of(const LinearImage& image) {
    Box3d box;
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            if (image.at(x, y).a > 0) box.add(Vec3d((x + 0.5) / image.width, (y + 0.5) / image.height, 0));
        }
    }
    return box;
}

TEST(Framing, AnyModelIsWholeTightAndCentred) {
    Random random(1);
    for (int i = 0; i < 16; ++i) {
        Scene scene;
        for (int part = 0; part < 3; ++part) {
            add_object(
                scene, sphere_mesh(2), {},
                translation(random.point(3) + 100.0) * random.turn() * scaling(Vec3d(random.color()) + 0.4));
        }
        RenderOptions options;
        options.size = {int(random.between(100, 240)), int(random.between(100, 240))};
        options.ortho = i % 4 == 0;
        options.up = Axis(i % 6);
        const Box3d outline = outline_of(linear(scene, options));
        EXPECT_NEAR(std::max(outline.size().x, outline.size().y), 0.92, 0.02) << i;
        EXPECT_LT(largest_difference(outline.center(), Vec3d(0.5, 0.5, 0)), 0.02) << i;
    }
}

TEST(Framing, NamedViewsLookFromTheirSides) {
    // Each point's colour is its position, from 0 to 1.
    Mesh ball = sphere_mesh(3);
    for (const Vec3f& position : ball.positions) ball.colors.emplace_back(position / 2.f + 0.5f, 1);
    Scene scene = scene_of(ball, unlit({1, 1, 1}));
    const auto expect = [&](NamedView view, const Vec3f& towards_eye, const Vec3f& up) {
        RenderOptions options;
        options.size = {101, 101};
        options.view = view;
        options.ortho = true;
        const LinearImage image = linear(scene, options);
        EXPECT_LT(largest_difference(Vec3f(center_of(image)) * 2.f - 1.f, towards_eye), 0.03) << int(view);
        EXPECT_GT(dot(Vec3f(image.at(50, 6)) * 2.f - 1.f, up), 0.9) << int(view);
    };
    expect(NamedView::front, {0, 0, 1}, {0, 1, 0});
    expect(NamedView::back, {0, 0, -1}, {0, 1, 0});
    expect(NamedView::left, {-1, 0, 0}, {0, 1, 0});
    expect(NamedView::right, {1, 0, 0}, {0, 1, 0});
    expect(NamedView::top, {0, 1, 0}, {0, 0, -1});
    expect(NamedView::bottom, {0, -1, 0}, {0, 0, 1});
    expect(NamedView::iso, normalize(Vec3f(1)), normalize(Vec3f(-1, 2, -1)));
    scene.up = Axis::z;
    expect(NamedView::front, {0, -1, 0}, {0, 0, 1});
    expect(NamedView::top, {0, 0, 1}, {0, 1, 0});
}

TEST(Framing, TheFilesCamerasAreChosenByDefaultIndexOrName) {
    Scene scene = scene_of(square_mesh(), {});
    scene.nodes.push_back({"", std::nullopt, translation({0, 0, 2}) * scaling(Vec3d(7)), {}});
    scene.cameras = {{.name = "wide", .node = 1, .fov = 90},
                     {.name = "flat", .node = 1, .ortho = true, .height = 8}};
    RenderOptions options;
    options.size = {64, 64};
    EXPECT_EQ(mean_of(linear(scene, options)).a, 1 / 4.0);
    for (const char* second : {"1", "flat"}) {
        options.camera = second;
        EXPECT_EQ(mean_of(linear(scene, options)).a, 1 / 16.0);
    }
    options.camera = "2";
    EXPECT_THAT([&] { return render(scene, options); },
                ThrowsMessage<Error>(HasSubstr("0 (wide), 1 (flat)")));
}

TEST(Framing, NothingToDrawIsBlank) {
    Mesh point = square_mesh();
    point.positions.assign(4, Vec3f(3));
    RenderOptions options;
    options.size = {5, 3};
    for (const Scene& scene :
         {Scene(), scene_of(point, {}), scene_of(square_mesh(), {}, scaling(Vec3d(0)))}) {
        const Frame frame = render(scene, options);
        EXPECT_TRUE(frame.blank);
        EXPECT_THAT(frame.color.pixels, testing::Each(Rgba8()));
    }
}

TEST(Exposure, StaysAtZeroUnlessThePictureIsBurntOutOrBlack) {
    const auto frame_under = [](double lux, Pixels pixels = Pixels::both) {
        Scene scene = scene_of(sphere_mesh(3), lambert(Vec3f(0.8f)));
        add_light(scene, {.kind = LightKind::sun, .intensity = float(lux)}, {1, 1, 2});
        RenderOptions options;
        options.size = {33, 33};
        options.env = Sky::none;
        return render(scene, options, pixels);
    };
    for (const double lux : {0.0, 0.5, 3.0}) EXPECT_EQ(frame_under(lux).exposure, 0) << lux;
    for (const double lux : {1e-4, 0.05, 20.0, 1e5}) {
        const Frame frame = frame_under(lux);
        EXPECT_NEAR(center_of(frame.linear).g * std::exp2(frame.exposure), 0.65, 0.3) << lux;
        EXPECT_NEAR(center_of(frame.linear).g / lux, 0.8 / std::numbers::pi, 0.003) << lux;
    }
    EXPECT_EQ(frame_under(1e5, Pixels::linear).exposure, 0);
}

TEST(Exposure, LeavesADarkModelInTheStudioDark) {
    RenderOptions options;
    options.size = {8, 8};
    EXPECT_EQ(render(scene_of(sphere_mesh(2), lambert(Vec3f(0.01f))), options).exposure, 0);
}

TEST(Background, AColourComesBackExactlyWhateverTheExposure) {
    const Scene scene = scene_of(sphere_mesh(0), {});
    RenderOptions options;
    options.size = {16, 16};
    options.exposure = 3.0;
    for (int byte = 0; byte < 256; byte += 3) {
        const Rgba8 color{uint8_t(byte), uint8_t(byte + 1), uint8_t(byte + 2), 255};
        options.background = color;
        EXPECT_EQ(render(scene, options).color.at(0, 0), color);
    }
}

TEST(Background, ColourHasStraightAlphaAndLinearHasPremultiplied) {
    RenderOptions options = plain_options(3);
    const Scene scene = scene_of(square_mesh(), unlit({0.5, 0.18, 0}, 0.2f));
    const Frame frame = render(scene, options, Pixels::both);
    EXPECT_EQ(frame.color.at(1, 1), (Rgba8{188, 118, 0, 51}));
    EXPECT_LT(largest_difference(frame.linear.at(1, 1), Vec4f(0.1, 0.036, 0, 0.2)), 1e-6);
    options.background = Rgba8{0, 0, 255, 255};
    EXPECT_EQ(render(scene, options).color.at(1, 1), (Rgba8{89, 53, 231, 255}));
}

RenderOptions parsed(std::initializer_list<std::pair<std::string, std::string>> texts) {
    RenderOptions options;
    for (const auto& [name, text] : texts) {
        for (const OptionInfo& option : describe_options()) {
            if (option.name == name) option.set(options, text);
        }
    }
    check(options);
    return options;
}

TEST(Options, AreReadFromText) {
    const RenderOptions options = parsed({{"size", "640x480"},
                                          {"eye", "-1, +2,3e2"},
                                          {"up", "-z"},
                                          {"env", "1,0.5,0"},
                                          {"background", "#0a80Ff"},
                                          {"exposure", "-1.5"}});
    EXPECT_EQ(options.size.height, 480);
    EXPECT_EQ(options.eye, Vec3d(-1, 2, 300));
    EXPECT_EQ(options.up, Axis::minus_z);
    EXPECT_EQ(std::get<Vec3d>(options.env), Vec3d(1, 0.5, 0));
    EXPECT_EQ(std::get<Rgba8>(options.background), (Rgba8{10, 128, 255, 255}));
    EXPECT_EQ(std::get<double>(*options.exposure), -1.5);
    EXPECT_EQ(std::get<std::filesystem::path>(parsed({{"env", "a,b.hdr"}}).env), "a,b.hdr");
}

TEST(Options, AMistakeNamesTheOption) {
    const std::pair<std::string, std::string> mistakes[] = {
        {"size", "0"},     {"size", "10x"},          {"size", "99999"},   {"fov", "180"},
        {"fov", "nan"},    {"eye", "1,2"},           {"eye", "1,2,3,4"},  {"exposure", "1,5"},
        {"env", "-1,0,0"}, {"background", "#12345"}, {"shadows", "soft"}, {"light", "direct"},
        {"threads", "-1"}};
    for (const auto& mistake : mistakes) {
        EXPECT_THAT([&] { parsed({mistake}); },
                    ThrowsMessage<std::invalid_argument>(HasSubstr(mistake.first)))
            << mistake.second;
    }
    EXPECT_THROW(parsed({{"camera", "0"}, {"view", "top"}}), std::invalid_argument);
    EXPECT_THROW(parsed({{"eye", "1,1,1"}, {"target", "1,1,1"}}), std::invalid_argument);
}

TEST(Info, BoundsAreExactAndCountsIncludeInstances) {
    Scene scene = scene_of(sphere_mesh(0), {}, translation({4.5e6, 0, 0}));
    scene.nodes.push_back({"group", 0, translation({0, 10, 0}), {}});
    scene.nodes.push_back({"turned", 1, rotation({0, 0, 1}, std::numbers::pi / 4), {0}});
    const SceneInfo facts = info(scene);
    EXPECT_EQ(facts.triangles, 16);
    ASSERT_EQ(facts.objects.size(), 2);
    EXPECT_EQ(facts.objects[1].name, "turned");
    EXPECT_EQ(facts.objects[1].id, 2);
    EXPECT_LT(largest_difference(facts.bounds.max, Vec3d(4.5e6 + 1, 10 + std::sqrt(0.5), 1)), 1e-8);
}

}  // namespace
}  // namespace halation
