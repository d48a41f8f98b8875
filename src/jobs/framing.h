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

// The parts of that choice, for a camera that must serve many poses.

// Nothing if the options ask for none of the scene's cameras.
[[nodiscard]] std::optional<Camera> file_camera(const Pose& pose, const RenderOptions& options);

// What a camera has to take in.
struct Bulk {
    Vec3d middle;                                     // In the world.
    double diameter;                                  // Above 0.
    std::function<Vec4d(const Vec2d& slopes)> sides;  // How far it reaches from there along leaning_sides.
};

// The normals of the right, top, left and bottom sides of a frustum.
[[nodiscard]] std::array<Vec3d, 4> leaning_sides(const Mat3d& axes, const Vec2d& slopes);
// The most that those lean, where they touch a framed model.
[[nodiscard]] Vec2d framing_slopes(const RenderOptions& options);

[[nodiscard]] Mat3d aimed_axes(const Scene& scene, const Pose& pose, const Stage& stage,
                               const RenderOptions& options, const Vec3d& middle);
[[nodiscard]] Camera placed_camera(const Bulk& bulk, const Mat3d& axes, const RenderOptions& options);

// Along `up`, on the stage: just under the model, which must not be empty.
[[nodiscard]] double ground_height(const Stage& stage, const Vec3d& up);

[[nodiscard]] Box3d bounds_in_world(const Stage& stage, const StageInstance& instance);

[[nodiscard]] View view_from(const Camera& camera, const Stage& stage);

// Without its near and far planes. `origin` is its stage's.
[[nodiscard]] Camera camera_of(const View& view, const Vec3d& origin);

}  // namespace halation
