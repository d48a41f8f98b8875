#pragma once

#include <halation/live_scene.h>

#include "jobs/staged_scene.h"

namespace halation {

// What LiveScene::cast does.
[[nodiscard]] std::vector<RayHit> cast_rays(const Scene& scene, StagedScene& staged,
                                            std::span<const Vec3d> origins,
                                            std::span<const Vec3d> directions);

}  // namespace halation
