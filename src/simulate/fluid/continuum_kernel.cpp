// Hu, Fang, Ge, Qu, Zhu, Pradhana and Jiang 2018, "A Moving Least Squares Material Point Method with
// Displacement Discontinuity and Two-Way Rigid Body Coupling": a particle's stress is one more slope of the
// momentum that it gives the grid.
#include "simulate/fluid/movement.h"
#include "simulate/fluid/stress.h"

namespace halation::HALATION_TARGET {
namespace {

using simulate::fluid::ContinuumGrid;

float continuum_to_grid(const Substance& substance, float seconds, Bucket& bucket, ContinuumGrid& continuum) {
    Tile tile(continuum.grid, bucket);
    tile.clear();
    Float hardest = 1.f;
    each_particle(bucket, [&](const ParticleLanes& particles) {
        const auto slope = [&](int axis) { return particles.vector(channel::slopes + 3 * axis); };
        Symmetric strain =
            deformed({particles.vector(channel::strain), particles.vector(channel::strain + 3)},
                     {slope(0) * seconds, slope(1) * seconds, slope(2) * seconds});
        Float plastic = particles[channel::plastic], stiffening = 1.f;
        const Symmetric stress = substance.kind == Substance::Kind::jelly ? jelly_stress(substance, strain)
                                 : substance.kind == Substance::Kind::snow
                                     ? snow_stress(substance, strain, plastic, stiffening)
                                     : sand_stress(substance, strain, plastic);
        particles.set(channel::strain, strain.diagonal), particles.set(channel::strain + 3, strain.beside);
        particles.set(channel::plastic, plastic);
        hardest = max(hardest, select(particles.live(), stiffening, Float(1.f)));

        Affine4 carried;
        carried.value = with_w(particles.vector(channel::velocity), 1.f) * substance.mass;
        each_axis([&](int axis) {
            carried.slopes[axis] =
                with_w((slope(axis) - stress.column(axis) * (4 * seconds)) * substance.mass, 0.f);
        });
        scatter<Layout::corners>(particles.vector(channel::position), carried, particles.count, tile,
                                 nullptr);
    });
    tile.add_to(continuum.velocity, continuum.mass);
    return most_of_lanes(hardest);
}

void find_velocities(ContinuumGrid& continuum, const Vec3f& kick) {
    each_site(continuum.grid, [&](const Site& at) {
        at.put(continuum.velocity, at(continuum.velocity) * per_weight(at(continuum.mass)) + splat(kick));
    });
}

void continuum_to_particles(const ContinuumGrid& continuum, const Course& course, Bucket& bucket) {
    Tile tile(continuum.grid, bucket);
    tile.read(continuum.velocity, continuum.mass);
    move_bucket(course, bucket, [&](const ParticleLanes& particles) {
        const Affine4 sample = gather<Layout::corners>(tile, particles.vector(channel::position));
        keep_slopes(particles, sample);
        return Stride{xyz(sample.value), xyz(sample.value) * course.seconds};
    });
}

}  // namespace

extern constinit const simulate::fluid::ContinuumKernels continuum_kernels{continuum_to_grid, find_velocities,
                                                                           continuum_to_particles};

}  // namespace halation::HALATION_TARGET
