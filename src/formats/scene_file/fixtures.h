#pragma once

#include "formats/scene_file/description.h"

namespace halation::scene_file {

struct Lighting {
    Scene lights;                      // With their nodes.
    std::vector<Setting> environment;  // The render options that an environment light stands for.
};

extern const Custom<Lighting> lights_form;

// The cameras, with their nodes.
extern const Custom<Scene> cameras_form;

// The [render] table. Only the floor above knows the options, and it checks them.
extern const Custom<std::vector<Setting>> settings_form;

}  // namespace halation::scene_file
