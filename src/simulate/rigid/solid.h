#pragma once

#include "simulate/shell.h"

namespace halation::simulate::rigid {

// The integrals of 1, x and x xᵀ over a volume.
struct Moments {
    double volume = 0;
    Vec3d first{0};
    Mat3d second{0};

    // Of a triangle or a tetrahedron that counts for so much volume.
    void add_simplex(std::initializer_list<Vec3d> corners, double measure);
    [[nodiscard]] Moments mapped(const Mat4d& affine) const;
    [[nodiscard]] Vec3d center() const { return first / volume; }
    // About the centre, for each kilogram.
    [[nodiscard]] Mat3d inertia() const;
};

// What a real mesh is taken to be. Each connected part is solid if its holes are small, whichever way it
// faces, and otherwise a sheet.
struct Solid {
    explicit Solid(const Surface& surface);

    // For its mass, a sheet has this thickness.
    [[nodiscard]] Moments moments(double thickness) const;

    Surface closed;  // With its holes capped, and facing outwards.
    Surface sheets;
};

}  // namespace halation::simulate::rigid
