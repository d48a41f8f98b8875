#pragma once

#include <halation/bake.h>

#include "jobs/bake/faces.h"
#include "jobs/bake/pace.h"
#include "render/kernels.h"

namespace halation::baking {

// What is baked, as something that can be measured at any spots. The values are those of Baked::light_map.
class Gauge {
public:
    virtual ~Gauge() = default;

    // The part that changes gently, and is noisy. The random numbers depend on `seed` plus a spot's index.
    [[nodiscard]] virtual std::vector<Vec3f> soft(std::span<const Spot> spots, int samples,
                                                  uint32_t seed) const = 0;
    // The rest, which casts sharp shadows and has no noise. Empty if there is none.
    [[nodiscard]] virtual std::vector<Vec3f> sharp(std::span<const Spot> spots) const = 0;
};

// The arguments must outlive these.

// It solves for the light between the surfaces. The stage's materials are changed while it lasts, as by
// Lighting. Throws Error if nothing shines.
[[nodiscard]] std::unique_ptr<Gauge> make_light_gauge(const Kernels& kernels, Stage& stage,
                                                      const Faces& faces, const RenderOptions& options,
                                                      Pace& pace);

[[nodiscard]] std::unique_ptr<Gauge> make_occlusion_gauge(const Kernels& kernels, const Faces& faces,
                                                          float distance);

}  // namespace halation::baking
