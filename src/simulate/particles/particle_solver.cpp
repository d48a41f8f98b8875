#include "simulate/solver.h"

namespace halation::simulate {

std::unique_ptr<Solver> make_particle_solver(World& /*world*/, std::vector<const Matter*> bodies) {
    bodies[0]->refuse("its kind is not built yet");
}

}  // namespace halation::simulate
