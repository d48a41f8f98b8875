#pragma once

#include "jobs/framing.h"

namespace halation {

// The room that a model takes in all the frames of a sequence, as one camera sees it.
class Sweep {
public:
    // Reaches are measured from `middle`, for a camera with these axes.
    Sweep(const Vec3d& middle, const Mat3d& axes, const RenderOptions& options);

    // The stage as it is, seen after each of these turns of the camera: rigid maps of the world.
    void add(const Stage& stage, std::span<const Mat4d> turns);

    // It refers to this object.
    [[nodiscard]] Bulk bulk() const;

private:
    // A camera's sides may lean anywhere from not at all to `slopes_`. Posing every frame is dear, so it is
    // done once, for a few slopes. Reach is convex in them, so what is interpolated between is never too
    // little.
    static constexpr int steps = 2;
    using Reaches = std::array<Vec4d, steps + 1>;

    Vec3d middle_;
    Mat3d axes_;
    Vec2d slopes_;
    Reaches reaches_;
    double radius_ = 0;
};

}  // namespace halation
