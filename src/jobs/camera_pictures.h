#pragma once

// Rendering to a texture: an image of the scene that shows what one of its cameras sees.
#include <map>

#include "jobs/painter.h"

namespace halation {

// For each such image that is in use, boxes in the world round what shows it.
using Screens = std::map<uint32_t, std::vector<Box3d>>;
using CameraPictures = std::map<uint32_t, ColorImage>;  // By image.

// The stage must be in full detail.
[[nodiscard]] Screens find_screens(const Scene& scene, const Stage& stage);

[[nodiscard]] CameraPictures plain_pictures(const Scene& scene, const Screens& screens, Rgba8 color);

// Writes over the texels that the stage's materials point to.
void show(const CameraPictures& pictures, Stage& stage);

// It leaves them on the stage. The options must name no camera.
[[nodiscard]] CameraPictures draw_camera_pictures(const Commission& commission, StagedScene& staged,
                                                  const Screens& screens, bool traced, double exposure);

}  // namespace halation
