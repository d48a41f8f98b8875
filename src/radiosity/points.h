#pragma once

// Places at which light is asked for. Positions are the stage's: the world's, less Stage::origin.
#include "stage/stage.h"

namespace halation {

// A point on one side of one of the stage's triangles.
struct SurfacePoint {
    int32_t instance;
    int32_t triangle;   // Counted over the whole stage, as in a Hit.
    Vec2f weights;      // Of its second and third corners, in the order of StageMeshes::triangles.
    bool back = false;  // As the instance's handedness has it.
};

// A point that takes light from the half of space that it faces. Rays start exactly there.
struct Receptor {
    Vec3f position;
    Vec3f normal;  // Of unit length.
    // Rays that graze a coarse mesh start this much further out, on the smooth surface that it stands for.
    Vec3f lift{0};
    Vec3f face_normal = normal;  // No light comes from behind the face itself, except by that lift.
};

// Just clear of the face, and with the normal that its vertices give it there.
[[nodiscard]] Receptor receptor_at(const Stage& stage, const SurfacePoint& point);

// In the order of StageMeshes::triangles.
[[nodiscard]] std::array<Vec3f, 3> corners_of(const Stage& stage, int32_t instance, int32_t triangle);
// Likewise. Each is of unit length, or zero.
[[nodiscard]] std::array<Vec3f, 3> normals_of(const Stage& stage, int32_t instance, int32_t triangle);

}  // namespace halation
