#pragma once

#include <functional>

#include "radiosity/light_kernels.h"
#include "radiosity/points.h"
#include "stage/emitters.h"
#include "trace/tracer.h"

namespace halation {

// A stage made ready for rays of light. For as long as this lasts, the stage's materials are changed: all
// glass is thin and clear, and rays meet a field's triangles. Points and lines are left out.
class Lighting {
public:
    // `light_kernels` is Kernels::light.
    Lighting(Stage& lit, const LightKernels& light_kernels, Accel accel = Accel::bvh);
    Lighting(const Lighting&) = delete;
    Lighting& operator=(const Lighting&) = delete;

private:
    class PlainMaterials {
    public:
        explicit PlainMaterials(Stage& stage);
        PlainMaterials(const PlainMaterials&) = delete;
        PlainMaterials& operator=(const PlainMaterials&) = delete;
        ~PlainMaterials();

    private:
        std::vector<StageMaterial>& materials_;
        std::vector<StageMaterial> before_;
    } plain_materials_;

public:
    const Stage& stage;
    const LightKernels kernels;
    const Tracer tracer;
    const Emitters emitters;
};

// Takes what some points' rays found, the index of the first point, and how many fans each has.
using OnFans = std::function<void(const LightRays& rays, size_t first, int fans)>;

// Sends `samples` rays from each point, as `settings` asks. Threads call `on_fans` at once.
void send_fans(const Lighting& lighting, std::span<const Receptor> points, int samples, uint32_t seed,
               LightRays settings, const OnFans& on_fans);

// The irradiance, in lux, that comes straight from lights, glowing surfaces and the sky, through any glass
// and holes. Each point takes `samples` of each kind of light; powers of two are best. Its random numbers
// depend on `seed` plus its index. It runs in parallel, so long lists go in pieces if they are to be stopped.
[[nodiscard]] std::vector<Vec3f> direct_irradiance(const Lighting& lighting, std::span<const Receptor> points,
                                                   int samples, uint32_t seed = 0);

}  // namespace halation
