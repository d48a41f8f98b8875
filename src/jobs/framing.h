#pragma once

#include <halation/compose.h>
#include <halation/options.h>

#include "stage/stage.h"
#include "stage/view.h"

namespace halation {

// The camera that the options ask for: one of the scene's, one placed by hand, or one that frames the stage.
// With `sides`, there is one for each instead, and orthographic ones share a scale.
// Throws Error if the scene has no such camera.
[[nodiscard]] std::vector<View> choose_views(const Scene& scene, const Pose& pose, const Stage& stage,
                                             const RenderOptions& options, std::span<const NamedView> sides);

[[nodiscard]] View view_from(const Viewpoint& viewpoint, const Stage& stage);

// Without its near and far planes.
[[nodiscard]] Viewpoint viewpoint_of(const View& view, const Stage& stage);

}  // namespace halation
