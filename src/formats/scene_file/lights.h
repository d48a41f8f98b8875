#pragma once

#include "formats/scene_file/description.h"

namespace halation::scene_file {

struct Lighting {
    Scene lights;                      // With their nodes.
    std::vector<Setting> environment;  // The render options that an environment light stands for.
};

extern const Custom<Lighting> lights_form;

}  // namespace halation::scene_file
