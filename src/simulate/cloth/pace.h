#pragma once

#include "simulate/archive.h"
#include "simulate/cloth/patches.h"

namespace halation::simulate::cloth {

// Cuts a tick into strides, short enough for collisions and bending, and those into substeps, short enough
// that sticks do not stretch.
class Pace {
public:
    Pace(std::span<const Piece> pieces, double gravity);

    // Of the next stride: the greatest speed of a point or an obstacle, the greatest strain, and whether a
    // rigid body leans on the fabrics.
    [[nodiscard]] Stride next_stride(double from, float speed, float strain, bool is_laden);
    // `jolt` is the greatest sudden change of a point's speed that it holds, in spacings a second.
    [[nodiscard]] int substeps_in(const Stride& stride, float jolt);
    // For a substep of the usual length.
    [[nodiscard]] float usual_softness() const;
    void transfer(Archive& archive) { archive(effort_); }

private:
    void raise_effort(double wanted);

    // For each tick.
    double fewest_strides_ = 2, usual_substeps_ = 0, most_substeps_ = 0;
    double longest_travel_ = INFINITY;  // In a stride.
    double effort_ = 1;                 // Substeps now, over the usual.
};

}  // namespace halation::simulate::cloth
