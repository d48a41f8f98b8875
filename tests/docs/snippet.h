#pragma once

#include <halation/halation.h>

#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>

// What the C++ in the docs takes for granted: these names, and stand-ins for its files in the working folder.
// It is outside the library's namespace, as a user's code is.
class Snippet : public testing::Test {
protected:
    Snippet() {
        std::filesystem::create_directories(folder_);
        std::filesystem::current_path(folder_);
        halation::add_to_scene(scene, R"(
            [[object]]
            name = "shoulder"
            group = [{ name = "elbow", position = [0, 1, 0], group = [{ name = "hand", shape = "box", position = [0, 1, 0] }] }]
            [[object]]
            name = "cup"
            shape = "box"
            animate = [{ time = 0, position = [1, 0, 0] }, { time = 1, position = [1, 1, 0] }]
        )");
        scene.animations[0].name = "Walk";
        for (const char* file : {"chair.glb", "fox.glb", "lego.glb", "sofa.glb"}) halation::save(scene, file);
        std::ofstream("cage.obj") << "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n";
        halation::save(halation::ColorImage(4, 4), "bumps.png");
        mesh = scene.meshes[0];
        shoulder = named("shoulder"), elbow = named("elbow"), hand = named("hand"), node = cup = named("cup");
    }
    ~Snippet() override {
        std::filesystem::current_path(folder_.parent_path()), std::filesystem::remove_all(folder_);
    }

    halation::Scene scene;
    halation::Mesh mesh;
    uint32_t node = 0, shoulder = 0, elbow = 0, hand = 0, cup = 0;
    std::vector<float> samples = std::vector<float>(size_t{4} * 4 * 4);

private:
    [[nodiscard]] uint32_t named(std::string_view name) const {
        return uint32_t(std::ranges::find(scene.nodes, name, &halation::Node::name) - scene.nodes.begin());
    }

    std::filesystem::path folder_ = std::filesystem::absolute("snippet-files");
};
