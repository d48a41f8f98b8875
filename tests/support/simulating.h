#pragma once

#include <halation/scene_file.h>

#include <cmath>

#include "simulate/run.h"

namespace halation {

// A scene file's text, and its run.
struct Trial {
    explicit Trial(std::string_view text) : scene(scene_from(text)), run(scene, 0) {}

    // The bodies, in the file's order.
    const std::vector<simulate::State>& at(double seconds) {
        while (run.ticks() < std::llround(seconds * simulate::ticks_per_second)) run.step();
        return run.states();
    }

    static Scene scene_from(std::string_view text) {
        Scene made;
        add_to_scene(made, text);
        return made;
    }

    Scene scene;
    simulate::Run run;
};

}  // namespace halation
