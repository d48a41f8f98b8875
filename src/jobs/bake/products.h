#pragma once

#include "jobs/bake/still_life.h"

namespace halation::baking {

// The name of the picture that lies as the light map does. Its charts are too close together for mipmaps.
inline constexpr std::string_view shared_picture_name = "baked light";

// Makes the map every material's occlusion texture.
void give_occlusion(Scene& scene, const LinearImage& occlusion, int uv_set);

// With its points and lines again, and without what nothing uses any more.
[[nodiscard]] Scene finished_scene(StillLife still, BakedMaterials materials,
                                   std::vector<std::string>& warnings);

// A PNG file that holds the values as they are, as glTF wants them.
[[nodiscard]] std::string occlusion_file(const LinearImage& occlusion);

}  // namespace halation::baking
