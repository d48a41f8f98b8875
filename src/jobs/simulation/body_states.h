#pragma once

#include <halation/simulation.h>

#include "scene/objects.h"
#include "simulate/run.h"

namespace halation {

// A run's present as users get it: in the world's coordinates.
class BodyStates {
public:
    BodyStates(const Scene& scene, uint32_t animation);

    [[nodiscard]] BodyState of(const simulate::Run& run, size_t index) const;
    // An .npz file of all the bodies. docs/simulation.md lists its arrays.
    [[nodiscard]] std::string encode(const simulate::Run& run) const;

private:
    const Objects objects_;
    const std::vector<Mat4d> first_to_world_;
};

}  // namespace halation
