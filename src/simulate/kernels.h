#pragma once

#include "core/instruction_sets.h"

namespace halation {

namespace simulate {
struct ClothKernels;
struct ElasticKernels;
struct ParticleKernels;
}  // namespace simulate

// Each solver's own table is declared in its folder.
struct SimulateKernels {
    const simulate::ClothKernels* cloth = nullptr;

    const simulate::ElasticKernels* elastic = nullptr;

    const simulate::ParticleKernels* particles = nullptr;
};

}  // namespace halation
