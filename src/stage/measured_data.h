#pragma once

// A measured BRDF, ready for kernels. stage/measured_view.h reads it.
#include <halation/math.h>

#include <cstdint>

namespace halation {

// For each view that was measured, a density over the unit square that is bilinear between its nodes. Masses
// are counted with a cell's side as 1, and total 1.
struct StageWarp {
    const Vec2f* nodes = nullptr;  // By view, x and y: the density, and the mass of the row before x.
    const Vec2f* rows = nullptr;   // By view and y: the mass of the row, and of all before it.
    int width = 0, height = 0;
};

// Bilinear over the unit square.
struct StagePlane {
    const float* values = nullptr;
    int width = 0, height = 0;
};

// glTF's lobes, as near as they come to a table.
struct StandIn {
    Vec3f matte{0}, f0{0};
    float f90 = 0, roughness = 1;

    // Of the one glTF material that has both.
    [[nodiscard]] Vec3f color() const;
    [[nodiscard]] float metallic() const;
};

struct StageMeasured {
    bool is_merl = false;
    const Vec4f* colors = nullptr;
    int layers = 0, height = 0, width = 0;  // Of `colors`: MERL's three counts, or for RGL a square's two.
    StagePlane ndf, sigma;                  // Unset if the colours need no factor.

    const float *thetas = nullptr, *phis = nullptr;  // Of the views, in turns.
    int theta_count = 0, phi_count = 1;              // Just one phi, if it is isotropic.
    int symmetry = 1;                                // See symmetry_of.
    // Even samples go through `focus` to the square that RGL's colours lie in, and then through `facets` to
    // a half vector.
    StageWarp focus, facets;

    StandIn stand_in;
};

}  // namespace halation
