// Skyboxes, probes and cameras' pictures.
#include <gmock/gmock.h>

#include "support/scenes.h"

namespace halation {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr, testing::ThrowsMessage;

// No turn or mirror image of it looks the same.
Vec3d sky_towards(const Vec3d& direction) { return 0.5 + 0.45 * normalize(direction); }

// From a face's (right, down), each from -1 to 1, to the world.
using FaceMap = std::function<Vec3d(double, double)>;
using NamedFaces = std::vector<std::pair<std::string, FaceMap>>;

// OpenGL's table of cube map faces, with X negated as three.js does.
NamedFaces opengl_faces(const std::array<std::string, 6>& names) {
    return {{names[0], [](double s, double t) { return Vec3d(-1, -t, -s); }},
            {names[1], [](double s, double t) { return Vec3d(1, -t, s); }},
            {names[2], [](double s, double t) { return Vec3d(-s, 1, t); }},
            {names[3], [](double s, double t) { return Vec3d(-s, -1, -t); }},
            {names[4], [](double s, double t) { return Vec3d(-s, -t, 1); }},
            {names[5], [](double s, double t) { return Vec3d(s, -t, -1); }}};
}

NamedFaces with_front_at_minus_z(NamedFaces faces) {
    for (auto& [name, map] : faces)
        map = [old = map](double s, double t) { return old(s, t) * Vec3d(-1, 1, -1); };
    return faces;
}

// Quake's table, in its axes: Z is up, and ft is at -Y.
NamedFaces quake_faces() {
    const auto world = [](double x, double y, double z) { return Vec3d(-x, z, y); };
    return {{"dunert", [=](double s, double t) { return world(1, -s, -t); }},
            {"dunelf", [=](double s, double t) { return world(-1, s, -t); }},
            {"dunebk", [=](double s, double t) { return world(s, 1, -t); }},
            {"duneft", [=](double s, double t) { return world(-s, -1, -t); }},
            {"duneup", [=](double s, double t) { return world(t, -s, 1); }},
            {"dunedn", [=](double s, double t) { return world(-t, -s, -1); }}};
}

const std::array<std::string, 6> short_names{"px", "nx", "py", "ny", "pz", "nz"};

void write_skybox(const fs::path& folder, const NamedFaces& faces, int side = 16) {
    for (const auto& [name, map] : faces) {
        LinearImage image(side, side);
        for (int i = 0; i < side * side; ++i) {
            const int x = i % side, y = i / side;
            image.pixels[i] = {sky_towards(map((2.0 * x + 1) / side - 1, (2.0 * y + 1) / side - 1)), 1};
        }
        save(image, folder / (name + ".npy"));
    }
}

void write_plain_skybox(const fs::path& folder, const std::string& prefix, Rgba8 color) {
    for (const std::string& name : short_names) save(image_of(1, {color}), folder / (prefix + name + ".png"));
}

Material mirror(float roughness = 0) {
    Material material;
    material.color = Vec3f(1), material.metallic = 1, material.roughness = roughness;
    return material;
}

RenderOptions under(const fs::path& sky) {
    RenderOptions options = plain_options(16);
    options.env = sky, options.background = Background::env, options.shadows = Switch::off;
    return options;
}

TEST(Skybox, EachProgramsFacesShowTheSkyThatTheyWereMadeFrom) {
    NamedFaces turned_top = opengl_faces({"posx", "negx", "posy", "negy", "posz", "negz"});
    turned_top[2].second = [old = turned_top[2].second](double s, double t) { return old(-s, -t); };
    const NamedFaces sets[]{
        opengl_faces(short_names), turned_top, quake_faces(),
        with_front_at_minus_z(opengl_faces({"right", "left", "top", "bottom", "front", "back"})),
        with_front_at_minus_z(opengl_faces({"A_Left", "A_Right", "A_Up", "A_Down", "A_Front", "A_Back"}))};
    for (const NamedFaces& faces : sets) {
        const Scratch scratch;
        write_skybox(scratch.folder(), faces);
        LiveScene scene;
        RenderOptions options = under(scratch.folder());
        options.eye = options.target = {}, options.fov = {};
        for (const Vec3d& corner : {Vec3d(1, 1, 1), Vec3d(-1, -1, -1), Vec3d(1, -1, -1), Vec3d(-1, 1, 1)}) {
            const Camera camera = Camera::look_at(Vec3d(0), corner, {8, 8}, 90);
            const LinearImage image = scene.render({camera}, options, Pixels::linear).linear;
            double worst = 0;
            for (int i = 0; i < 64; ++i) {
                const int x = i % 8, y = i / 8;
                const Vec3d ray = transform_vector(camera.opengl_camera_to_world, {x - 3.5, 3.5 - y, -4});
                worst = std::max(worst, largest_difference(Vec3d(image.pixels[i]), sky_towards(ray)));
            }
            EXPECT_LT(worst, 0.01) << faces[0].first;
        }
    }
}

TEST(Skybox, LightsAModelAsItsPanoramaDoes) {
    const Scratch scratch;
    write_skybox(scratch / "box", opengl_faces(short_names));
    LinearImage panorama(128, 64);
    for (int i = 0; i < 128 * 64; ++i) {
        const int x = i % 128, y = i / 128;
        const double around = (x - 63.5) * std::numbers::pi / 64, down = (y + 0.5) * std::numbers::pi / 64;
        panorama.pixels[i] = {sky_towards({sin(down) * cos(around), cos(down), sin(down) * sin(around)}), 1};
    }
    save(panorama, scratch / "panorama.npy");
    Scene scene = scene_of(sphere_mesh(2), mirror(), translation({-0.4, 0, 0}) * scaling(Vec3d(0.35)));
    add_object(scene, sphere_mesh(2), lambert(Vec3f(1)), translation({0.4, 0, 0}) * scaling(Vec3d(0.35)));
    LiveScene boxed(scene), wrapped(scene);
    for (const Renderer renderer : {Renderer::raster, Renderer::whitted, Renderer::path}) {
        const auto picture = [&](LiveScene& live, const char* sky) {
            RenderOptions options = renderer == Renderer::path ? path_options(16, 64) : under("");
            options.renderer = renderer, options.env = scratch / sky, options.background = Background::env;
            return live.render({}, options, Pixels::linear).linear;
        };
        EXPECT_LT(largest_difference(picture(boxed, "box/{face}.npy"), picture(wrapped, "panorama.npy")),
                  renderer == Renderer::path ? 0.05 : 0.01);
    }
}

TEST(Skybox, ABackgroundThatMatchesAFaceHasItsVeryPixels) {
    const Scratch scratch;
    ColorImage face = Random(3).image(16, 16);
    for (Rgba8& pixel : face.pixels) pixel.a = 255;
    for (const std::string& name : short_names) save(face, scratch / (name + ".png"));
    const ColorImage image = render({}, under(scratch.folder())).color;
    for (size_t i = 0; i < face.pixels.size(); ++i) EXPECT_NEAR(image.pixels[i].g, face.pixels[i].g, 1) << i;
}

TEST(Skybox, FaultsAreNamed) {
    const Scratch scratch;
    const auto expect_fault = [&](const fs::path& sky, const char* words) {
        EXPECT_THAT([&] { (void)render({}, under(sky)); }, ThrowsMessage<FileError>(HasSubstr(words)));
    };
    expect_fault(scratch.folder(), "found no skybox");
    write_plain_skybox(scratch.folder(), "day_", {});
    write_plain_skybox(scratch.folder(), "night_", {});
    expect_fault(scratch.folder(), "such as day_{face}.png or night_{face}.png");
    save(ColorImage(2, 2), scratch / "day_py.png");
    expect_fault(scratch / "day_{face}.png", "day_py.png: is 2 pixels wide, but day_px.png is 1");
    save(ColorImage(2, 1), scratch / "day_py.png");
    expect_fault(scratch / "day_{face}.png", "must be square");
    fs::remove(scratch / "day_py.png");
    expect_fault(scratch / "day_{face}.png", "has no face py");
    save(ColorImage(1, 1), scratch / "night_px.jpg");
    expect_fault(scratch.folder(), "night_px.jpg and night_px.png are the same face");
}

TEST(Skybox, ASceneFileFindsItBesideItselfAndNowhereElse) {
    Scratch scratch;
    write_plain_skybox(scratch / "scene/sky", "", {255, 0, 0, 255});
    write_plain_skybox(scratch / "private", "", {});
    const auto scene_under = [&](const std::string& sky) {
        return load(scratch.write("scene/a.toml",
                                  "version = 1\n[[object]]\nshape = 'box'\n[render]\nenv = '" + sky + "'"));
    };
    const Scene scene = scene_under("sky");
    EXPECT_THAT(scene.files, testing::Contains(fs::canonical(scratch / "scene/sky/nz.png")));
    EXPECT_EQ(render(scene, {.size = {8, 8}, .background = Background::env, .tonemap = Tonemap::none})
                  .color.at(0, 0)
                  .g,
              0);
    EXPECT_EQ(scene_under("sky/{face}.png").files.back(), scene.files.back());
    EXPECT_THAT([&] { scene_under("../private/{face}.png"); },
                ThrowsMessage<FileError>(HasSubstr("outside")));
    fs::remove(scratch / "scene/sky/px.png");
    fs::create_symlink(scratch / "private/px.png", scratch / "scene/sky/px.png");
    EXPECT_THAT([&] { scene_under("sky"); }, ThrowsMessage<FileError>(HasSubstr("outside")));
}

TEST(Skybox, ACheckpointNoticesAChangedFace) {
    const Scratch scratch;
    write_plain_skybox(scratch.folder(), "", {9, 9, 9, 255});
    RenderOptions options = path_options(4, 1);
    options.env = scratch.folder(), options.checkpoint = scratch / "samples";
    const Scene scene = scene_of(square_mesh(), {});
    (void)render(scene, options);
    save(ColorImage(1, 1), scratch / "nz.png");
    EXPECT_THAT([&] { (void)render(scene, options); }, ThrowsMessage<FileError>(HasSubstr("another model")));
}

TEST(Skybox, NoOutputReplacesAFace) {
    Scratch scratch;
    write_plain_skybox(scratch / "sky", "", {});
    const RenderJob job{.inputs = {scratch.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")},
                        .output = scratch / "sky/py.png",
                        .options = under(scratch / "sky")};
    EXPECT_FALSE(run(job, [](const Report&) {}));
    EXPECT_EQ(load_color_image(job.output).width, 1);
}

// Two mirror balls of one material, in a round room of many colours. The first is in the middle of the view.
Scene hall_of_mirrors() {
    Scene scene = scene_of(sphere_mesh(3), mirror(), translation({0.8, 0, 0}) * scaling(Vec3d(0.5)));
    scene.nodes[0].name = "ball";
    scene.nodes.push_back({"twin", std::nullopt, translation({0, 30, 0}), {0}});
    Mesh room = sphere_mesh(3);
    for (const Vec3f& position : room.positions) room.colors.emplace_back(sky_towards(position), 1);
    add_object(scene, room, unlit(Vec3f(1)), scaling(Vec3d(2)));
    return scene;
}

RenderOptions at_the_ball() {
    RenderOptions options = plain_options(16);
    options.eye = Vec3d(0.8, 0, 1.5), options.target = Vec3d(0.8, 0, 0), options.fov = 26;
    return options;
}

TEST(Probe, AMirrorBallShowsWhatWhittedsRaysDo) {
    LiveScene scene(hall_of_mirrors());
    RenderOptions options = at_the_ball(), traced = options;
    traced.renderer = Renderer::whitted;
    const auto error = [&] {
        return largest_difference(scene.render({}, options, Pixels::linear).linear,
                                  scene.render({}, traced, Pixels::linear).linear);
    };
    options.probe = "ball";
    EXPECT_LT(error(), 0.02);
    scene.set_transform(2, rotation({0, 1, 0}, 2) * scaling(Vec3d(2)));
    EXPECT_LT(error(), 0.02);
    traced.probe = "ball", options.probe = {};
    EXPECT_GT(error(), 0.5);
}

TEST(Probe, ANameServesOnlyItsObjectAndAPointEverything) {
    const Scene scene = hall_of_mirrors();
    RenderOptions options = at_the_ball();
    options.probe = "twin";
    EXPECT_EQ(center_of(linear(scene, options)), Vec4f(0, 0, 0, 1));
    // The ball's nearest point mirrors the wall straight behind the camera.
    options.probe = Vec3d(0.5, 0, 1), options.size = {15, 15};
    EXPECT_LT(largest_difference(Vec3d(center_of(linear(scene, options))), sky_towards({0.8, 0, 1.83})),
              0.02);
    options.probe = "bell";
    EXPECT_THAT([&] { (void)render(scene, options); }, ThrowsMessage<Error>(HasSubstr("'bell'")));
}

// The first object is a screen at the origin, which shows what the only camera sees.
Scene studio_with_camera(const Vec3d& eye, const Vec3d& target, int side) {
    Material screen = unlit(Vec3f(1));
    screen.color_texture = Texture{.wrap_u = Wrap::clamp, .wrap_v = Wrap::clamp, .pixelated = true};
    Scene scene = scene_of(square_mesh(), screen);
    scene.images.push_back({.name = "feed", .picture = CameraPicture{0, side, side}});
    scene.cameras.push_back({.node = 1, .fov = 90});
    scene.nodes.push_back({"", std::nullopt, look_at(eye, target, {0, 1, 0}), {}});
    return scene;
}

// With the middle of each 3 x 3 block of the larger.
int difference_at_centers(const ColorImage& small, const ColorImage& large) {
    int largest = 0;
    for (int i = 0; i < std::ssize(small.pixels); ++i) {
        const Rgba8 p = small.pixels[i], q = large.at(i % small.width * 3 + 1, i / small.width * 3 + 1);
        largest = std::max({largest, std::abs(p.r - q.r), std::abs(p.g - q.g), std::abs(p.b - q.b)});
    }
    return largest;
}

TEST(CameraPicture, AnUnlitScreenShowsThatCamerasOwnRenderAsThingsMove) {
    Scene scene = studio_with_camera({0, 0, -3}, {0, 0, -9}, 16);
    const uint32_t ball =
        add_object(scene, sphere_mesh(2), lambert({0.9, 0.4, 0.1}), translation({0.5, 0.3, -5}));
    LiveScene live(scene);
    for (const Renderer renderer : {Renderer::raster, Renderer::whitted, Renderer::path}) {
        RenderOptions options = path_options(16, 16);
        options.renderer = renderer, options.env = Vec3d(0.5), options.background = Rgba8{10, 20, 200, 255};
        options.denoise = Denoise::builtin, options.exposure = 1.0, options.tonemap = Tonemap::aces;
        RenderOptions own = options;
        own.eye = own.target = {}, own.fov = {}, options.size = {48, 48};
        for (const double x : {0.5, -0.7}) {
            live.set_transform(ball, translation({x, 0.3, -5}));
            const ColorImage seen = live.render({}, own).color;
            EXPECT_LE(difference_at_centers(seen, live.render({}, options).color), 1) << int(renderer);
            EXPECT_NE(seen.at(x > 0 ? 10 : 5, 7), seen.at(0, 0));
        }
    }
}

TEST(CameraPicture, EachFrameOfASequenceShowsItsOwnMoment) {
    Scratch scratch;
    LiveScene live(load(scratch.write("a.toml", R"(version = 1
        camera = { room = { eye = [0, 1, 0], up = [0, 0, -1] }, guard = { eye = [9, 0, 3], target = [9, 0, 0] } }
        [[object]]
        shape = "plane"
        material = { color = 1, unlit = true, color_texture = { camera = "guard", size = 16 } }
        [[object]]
        shape = "box"
        material = { color = "#ff0000", unlit = true }
        animate = [{ time = 0, position = [7, 0, 0] }, { time = 2, position = [11, 0, 0] }])")));
    std::vector<Rgba8> middles;
    render_frames(live, {.size = {3, 3}, .duration = 3, .fps = 1}, Pixels::color,
                  [&](size_t /*number*/, const Frame& frame) { middles.push_back(frame.color.at(1, 1)); });
    constexpr Rgba8 grey{214, 214, 214, 255};
    EXPECT_THAT(middles, testing::ElementsAre(grey, Rgba8{255, 0, 0, 255}, grey));
}

TEST(CameraPicture, ACameraSeesItsOwnPictureFourDeep) {
    // Each picture holds the next at half its size, within a white surround. The last screen is black.
    LiveScene live(studio_with_camera({0, 0, 2}, Vec3d(0), 64));
    RenderOptions options = plain_options(64);
    options.background = Rgba8{255, 255, 255, 255};
    const ColorImage first = live.render({}, options).color;
    EXPECT_EQ(std::ranges::count_if(first.pixels, [](Rgba8 pixel) { return pixel.r < 128; }), 4 * 4);
    live.set_visible(0, true);
    EXPECT_EQ(live.render({}, options).color.pixels, first.pixels);
}

}  // namespace
}  // namespace halation
