#pragma once

// The one list of solvers.
#include "simulate/solver.h"

namespace halation::simulate {

// Each refuses a body whose settings make no sense, or which starts inside another.
using MakeSolver = std::unique_ptr<Solver>(World& world, const std::vector<const Matter*>& bodies);
MakeSolver make_rigid_solver, make_cloth_solver, make_particle_solver, make_spring_solver,
    make_elastic_solver, make_liquid_solver, make_continuum_solver, make_smoke_solver;

struct SolverEntry {
    MakeSolver* make;
    bool (*takes)(const BodyKind& kind);
};

template <class... Kinds>
bool is_one_of(const BodyKind& kind) {
    return (std::holds_alternative<Kinds>(kind) || ...);
}

// In the order of their steps. Rigid bodies are obstacles to the others.
inline constexpr SolverEntry all_solvers[]{
    {make_rigid_solver, is_one_of<body::Rigid>},
    {make_cloth_solver, is_one_of<body::Cloth, body::Rope>},
    {make_particle_solver, is_one_of<body::Particles>},
    {make_spring_solver, is_one_of<body::Springs>},
    {make_elastic_solver, is_one_of<body::Elastic>},
    {make_liquid_solver, is_one_of<body::Liquid>},
    {make_continuum_solver, is_one_of<body::Snow, body::Sand, body::Jelly>},
    {make_smoke_solver, is_one_of<body::Smoke>},
};

}  // namespace halation::simulate
