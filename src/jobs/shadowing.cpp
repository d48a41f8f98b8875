#include "jobs/shadowing.h"

#include "jobs/ground.h"
#include "jobs/metering.h"

namespace halation {

Shadowing::Shadowing(const Commission& commission, const Stage& stage, const Clusters* clusters,
                     const View& view, For use) {
    const RenderOptions& options = commission.options;
    if (options.shadows == Switch::off || clusters == nullptr) return;
    if (use == For::preview) {
        // The studio is made for an exposure of 0, shadows and all.
        shadows_ = {commission.kernels,
                    stage,
                    *clusters,
                    view,
                    {.from_sky = !lit_by_studio(options), .map_size = 256}};
        return;
    }
    const std::optional<Vec4f> ground = ground_under(commission, stage);
    View whole = view;
    // Parallel rays start just before the model, and so some start below the ground.
    if (ground && view.ortho) whole.near -= 20 * view.half_height;
    shadows_ = {commission.kernels,
                stage,
                *clusters,
                whole,
                {.from_lights = use == For::rasterizer || ground,
                 .sky_lights_rooms = std::holds_alternative<Sky>(options.env),
                 .map_size = options.shadow_size,
                 .ground = ground,
                 .unseen = commission.unseen}};
    if (!ground) return;
    on_ground_ = {view.width, view.height};
    commission.kernels.shade_ground(stage, shadows_.data(), whole, *ground, on_ground_);
    fade_at_border(options, on_ground_);
}

}  // namespace halation
