#pragma once

#include <halation/topology.h>

#include <optional>

#include "structure/elements.h"

namespace halation::structure {

// A design problem on its lattice, in units that make a cell's side, the modulus and the sum of the loads
// all 1.
struct Domain {
    // Throws std::invalid_argument if the problem makes no sense.
    explicit Domain(const DesignProblem& problem);

    Elements elements;
    std::vector<std::optional<bool>>
        given;  // Whether a cell must be solid, or empty; as a Design orders them.
    Nodal freedom;
    std::vector<Vec3d> forces;
    double compliance_unit = 1;
};

}  // namespace halation::structure
