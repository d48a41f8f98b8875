#include "simulate/kernels.h"

namespace halation::HALATION_TARGET {

extern const simulate::ClothKernels cloth_kernels;
extern const simulate::ParticleKernels particle_kernels;
extern const simulate::fluid::PoissonKernels poisson_kernels;
extern const simulate::fluid::FlowKernels flow_kernels;
extern const simulate::fluid::LiquidKernels liquid_kernels;
extern const simulate::fluid::SmokeKernels smoke_kernels;
extern const simulate::fluid::ContinuumKernels continuum_kernels;
extern const simulate::fluid::CrowdingKernels crowding_kernels;

extern "C" constinit const SimulateKernels HALATION_TABLE{
    .cloth = &cloth_kernels,
    .particles = &particle_kernels,
    .poisson = &poisson_kernels,
    .flow = &flow_kernels,
    .liquid = &liquid_kernels,
    .smoke = &smoke_kernels,
    .continuum = &continuum_kernels,
    .crowding = &crowding_kernels,
};

}  // namespace halation::HALATION_TARGET
