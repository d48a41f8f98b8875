// bench_crowd MODEL OUT times frames of 100 copies of a model, standing still and then each at its own phase
// of the first animation. The model - is a generated worm. It prints the triangles and the two medians in ms,
// and writes the last picture.
#include <halation/halation.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <iostream>

namespace {

using namespace halation;

// 4,000 triangles on 20 joints, of which four move each vertex.
Scene worm() {
    constexpr uint32_t joints = 20;
    constexpr double bone = 0.1;
    Scene scene{.nodes = {{.meshes = {0}, .skin = 0}}, .materials = {{}}, .skins = {{}}, .animations = {{}}};
    Mesh& mesh =
        scene.meshes.emplace_back(tube({{{{{0, 0, 0}, {0, joints * bone, 0}}}}}, {{0.4, 0.3, 0.1}, 32, 62}));
    for (const Vec3f& position : mesh.positions) {
        const double along = (position.y + mesh.origin.y) / bone, t = along - std::floor(along);
        const std::array weights{(1 - t) / 4, (2 - t) / 4, (1 + t) / 4, t / 4};
        for (int i = 0; i < 4; ++i)
            mesh.influences.push_back(
                {uint32_t(std::clamp<int>(int(along) + i - 1, 0, joints - 1)), float(weights[i])});
    }
    for (uint32_t joint = 0; joint < joints; ++joint) {
        scene.nodes.push_back({.parent = joint, .transform = translation({0, joint == 0 ? 0 : bone, 0})});
        scene.skins[0].joints.push_back(joint + 1);
        scene.skins[0].mesh_to_joint.push_back(translation({0, -bone * joint, 0}));
        Track& track =
            scene.animations[0].tracks.emplace_back(Track{.index = joint + 1, .property = "rotation"});
        for (int key = 0; key <= 30; ++key) {
            const double half_angle = 0.06 * std::sin(key * std::numbers::pi / 15 + joint * 0.4);
            track.times.push_back(key / 30.0);
            track.values.insert(track.values.end(), {0, 0, std::sin(half_angle), std::cos(half_angle)});
        }
    }
    return scene;
}

Scene crowd_of(const Scene& character) {
    const double period = duration(character.animations.at(0)),
                 spacing = 0.6 * length(info(character).bounds.size());
    Scene crowd;
    for (int i = 0; i < 100; ++i) {
        Scene member = character;
        for (Track& track : member.animations[0].tracks) track.timing = {period * i * 0.618, period};
        const int row = i / 10, column = i % 10;
        const size_t first_mesh = crowd.meshes.size();
        append(crowd, std::move(member), translation(Vec3d(column, 0, row) * spacing));
        // They share their materials, as copies in a scene file do.
        for (size_t mesh = first_mesh; mesh < crowd.meshes.size(); ++mesh)
            crowd.meshes[mesh].material = crowd.meshes[mesh - first_mesh].material;
    }
    drop_unused(crowd);
    return crowd;
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 3) return 2;
    LiveScene live(crowd_of(std::string_view(argv[1]) == "-" ? worm() : load(argv[1])));
    live.set_time(Moment{});
    const RenderOptions options{.size = {1280, 720}};
    Frame frame = live.render({}, options);
    const Shot shot{.camera = frame.camera, .metered_exposure = frame.exposure};

    // The two kinds take turns, so that they see the same poses and the same load on the machine.
    constexpr int frames = 60;
    std::vector<double> moving, still;
    for (int i = 1; i <= frames; ++i) {
        for (std::vector<double>* times : {&moving, &still}) {
            const auto start = std::chrono::steady_clock::now();
            live.set_time(Moment{0, i / 30.0});
            frame = live.render(shot, options);
            times->push_back(
                std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
        }
    }
    std::ranges::sort(moving), std::ranges::sort(still);
    std::cout << info(live.scene()).triangles << ' ' << still[frames / 2] << ' ' << moving[frames / 2]
              << '\n';
    save(frame.color, argv[2]);
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
