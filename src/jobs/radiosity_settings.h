#pragma once

// What the options mean to the radiosity method, alike for pictures, bakes and sensors.
#include <halation/render.h>

#include "jobs/settings.h"
#include "jobs/stopwatch.h"
#include "radiosity/solution.h"

namespace halation {

// Each of Jacobi's iterations after the first is one bounce.
inline RadiositySettings radiosity_settings(const RenderOptions& options) {
    RadiositySettings settings{options.patches, options.patch_rays, options.solver, options.iterations,
                               uint32_t(options.seed)};
    if (limits_bounces(options))
        settings.solver = RadiositySolver::jacobi, settings.iterations = options.bounces + 1;
    return settings;
}

// For a solution that is only gathered from, which is itself the last iteration. There is none if that leaves
// the direct light alone.
inline std::optional<RadiositySettings> settings_to_gather(const RenderOptions& options) {
    RadiositySettings settings = radiosity_settings(options);
    if (!settings.iterations) settings.solver = RadiositySolver::gauss_seidel;  // All end at the same light.
    if (settings.iterations && --*settings.iterations == 0) return std::nullopt;
    return settings;
}

// For RadiositySettings::carry_on.
inline std::function<bool(double)> with_time_left(OnProgress on_progress) {
    return [report = std::move(on_progress), countdown = Countdown()](double done) mutable {
        return report(countdown.at(done));
    };
}

}  // namespace halation
