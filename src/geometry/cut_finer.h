#pragma once

#include "geometry/object.h"
#include "geometry/refinement.h"

namespace halation {

// Several refinements in a row.
struct RefinementSteps {
    std::vector<RefinementStep> refinements;
    Faces finest;

    RefinementSteps(Faces faces, Cut cut, int count) : finest(std::move(faces)) {
        for (int i = 0; i < count; ++i)
            finest = refinements.emplace_back(std::move(finest), cut).finer_faces();
    }

    template <class T>
    void blend(std::vector<T>& values) const {
        if (values.empty()) return;
        for (const RefinementStep& refinement : refinements) values = refinement.linear(std::move(values));
    }
};

// Gives the mesh the finest faces' vertices, with all values blended linearly. The old vertices keep their
// places and values. Returns those faces' corners.
[[nodiscard]] std::vector<uint32_t> cut_finer(RefinementSteps steps, Normals normals, Mesh& mesh);

}  // namespace halation
