#include "simulate/kernels.h"

namespace halation::HALATION_TARGET {

extern const simulate::ClothKernels cloth_kernels;

extern const simulate::ElasticKernels elastic_kernels;

extern const simulate::ParticleKernels particle_kernels;

extern "C" constinit const SimulateKernels HALATION_TABLE{
    .cloth = &cloth_kernels,

    .elastic = nullptr,

    .particles = &particle_kernels,
};

}  // namespace halation::HALATION_TARGET
