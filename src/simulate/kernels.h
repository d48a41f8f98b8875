#pragma once

#include "core/instruction_sets.h"

namespace halation {

namespace simulate {
struct ClothKernels;
struct ParticleKernels;
namespace fluid {
struct PoissonKernels;
struct FlowKernels;
struct LiquidKernels;
struct SmokeKernels;
struct ContinuumKernels;
struct CrowdingKernels;
}  // namespace fluid
}  // namespace simulate

// Each solver's own table is declared in its folder.
struct SimulateKernels {
    const simulate::ClothKernels* cloth;
    const simulate::ParticleKernels* particles;
    const simulate::fluid::PoissonKernels* poisson;
    const simulate::fluid::FlowKernels* flow;
    const simulate::fluid::LiquidKernels* liquid;
    const simulate::fluid::SmokeKernels* smoke;
    const simulate::fluid::ContinuumKernels* continuum;
    const simulate::fluid::CrowdingKernels* crowding;
};

}  // namespace halation
