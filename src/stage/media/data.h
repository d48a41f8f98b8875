#pragma once

// Media as kernels see them. Each fills some of a unit cube, which an affine map places on the stage.
#include <halation/math.h>

#include <cstdint>

namespace halation {

// Each cell's value is followed by that of the cell above, so that one Gather brings four corners. Channels
// come one after another.
struct StageGrid {
    const float* pairs = nullptr;  // Null stands for 1 everywhere.
    glm::ivec3 size{1};
    int channels = 1;
};

// A closed mesh's triangles, binned by the columns along Y that they may cross.
struct StageInterior {
    const Vec3f* corners = nullptr;  // Three for each triangle.
    const int32_t* starts = nullptr;
    const int32_t* triangles = nullptr;
    int side = 1;  // Columns along X, and along Z.

    // By the winding number, so that it does not matter if the mesh is inside out, or if its parts overlap.
    [[nodiscard]] bool holds(const Vec3f& point) const;
};

// A coarse cell. Kernels read it as four words.
struct MediumBlock {
    float low, high;  // Bounds on what multiplies the density there.
    float inside;     // 1 or 0, unless `on_edge`.
    float on_edge;    // 1 if the mesh may pass through it.
};

// One medium in one place. Kernels read its first eight words four at a time.
struct StageMedium {
    // Collisions come at the `rate` of the densest channel. These are the shares of light that each then
    // scatters, and leaves alone.
    Vec3f scattered;
    float anisotropy;
    Vec3f unscathed;
    float peak_rate;  // Where the grid is greatest.

    float rate;
    Vec3f density, color, emission;
    Vec4f to_unit[3], to_stage[3];  // Rows.
    float diagonal;                 // On the stage.
    float thickness;                // That times `peak_rate`.
    bool is_ball;                   // It fills only the ball within the cube.
    StageInterior interior;         // If it has corners, it fills only that.
    StageGrid grid, emission_grid;
    const MediumBlock* blocks;  // Null if it is the same all through its cube or ball.
    glm::ivec3 block_counts;
};

struct StageMedia {
    const StageMedium* volumes = nullptr;
    int count = 0;
    bool glows = false;
};

}  // namespace halation
