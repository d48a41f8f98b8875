#pragma once

// View factors by following rays from a surface. A row costs the same however many triangles it sees.
#include "jobs/staged_scene.h"
#include "jobs/view_factors/sobol.h"
#include "jobs/view_factors/surfaces.h"

namespace halation::factors {

[[nodiscard]] SobolPoint random_shift(uint32_t seed);
[[nodiscard]] uint32_t mixed(uint32_t seed, uint32_t value);

class Shooter {
public:
    // The surfaces must outlive it.
    Shooter(const Surfaces& surfaces, double tolerance, uint32_t seed);

    // Fills in an element's row, with the sky's column, and returns the share that arrives at backs.
    double find_row(size_t element, std::span<double> row) const;

    [[nodiscard]] const Tracer& tracer() const { return *tracer_; }
    // A ray that starts or ends on a face must keep this far from it.
    [[nodiscard]] static double clearance(const Vec3d& center, double radius) {
        return 1e-6 * (length(center) + radius);
    }

private:
    // One count for each element, then the sky's, and then that of the rays that met backs.
    void tally(const Rays& rays, std::span<uint64_t> counts) const;

    const Surfaces& surfaces_;
    double tolerance_;
    uint32_t seed_;
    Scene scene_;  // The surfaces' triangles, as one opaque mesh.
    StagedScene staged_;
    const Tracer* tracer_;
    std::vector<uint32_t> elements_;  // For each of the stage's triangles.
};

}  // namespace halation::factors
