#pragma once

#include "simulate/cloth/fabric.h"

namespace halation::simulate::cloth {

// Fabrics and surfaces whose points are numbered in one run.
struct Tangle {
    std::vector<Vec3f> points;
    std::vector<Line> edges;
    std::vector<Triangle> triangles;

    void add(const Fabric& fabric);
    void add(const Surface& surface);

    // The edges that pass through a triangle with which they share no point, each with that triangle, by
    // their indices. It goes by the signs of volumes in doubles, and what only touches does not cross.
    [[nodiscard]] std::vector<std::array<uint32_t, 2>> crossings() const;
};

}  // namespace halation::simulate::cloth
