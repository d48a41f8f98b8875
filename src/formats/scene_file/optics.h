#pragma once

#include "formats/scene_file/camera_settings.h"
#include "formats/scene_file/forms.h"

namespace halation::scene_file {

// The keys of a camera that are render options. They are added to `settings`, and the floor above checks
// them.
void declare_optics(Keys& key, SceneCamera& camera, std::vector<Setting>& settings);

}  // namespace halation::scene_file
