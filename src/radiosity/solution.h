#pragma once

// The radiosity method. docs/radiosity.md explains it.
#include <halation/radiosity.h>

#include <functional>
#include <memory>
#include <optional>

#include "radiosity/lighting.h"

namespace halation {

struct RadiositySettings {
    std::optional<int> patches;  // At most about so many. Default: by the scene.
    int rays = 128;              // From each patch, for its form factors.
    RadiositySolver solver = RadiositySolver::gauss_seidel;
    std::optional<int> iterations;  // The first is the direct light. Default: until nothing changes.
    uint32_t seed = 0;
    // The caller finds the direct light itself, so patches need to be fine only for what is reflected.
    bool indirect_only = false;
    bool show_patches = false;  // Each is drawn in its own even light, with its border.
    // Called every so often on the caller's thread, with the share done. Returning false stops.
    std::function<bool(double done)> carry_on;
};

// `soft` is all but the hard light of FanLight.
enum class Reach : uint8_t { whole, soft };

struct PatchLight;

// The light on every surface of a stage. Many threads may ask at once.
class Radiosity {
public:
    // `lighting` must last as long as `irradiance` and `gather` are used. Throws Error if the light does not
    // settle, or if it would not fit in memory.
    Radiosity(const Lighting& lighting, const RadiositySettings& settings);
    ~Radiosity();

    // By carry_on. What there is can still be read.
    [[nodiscard]] bool stopped() const;
    // No light reaches any surface.
    [[nodiscard]] bool is_dark() const;
    // Of the smallest patch or element that a point is in.
    [[nodiscard]] float patch_area(const SurfacePoint& point) const;

    // In lux, interpolated smoothly between the patches. A matte surface sends out albedo / pi times this.
    [[nodiscard]] Vec3f irradiance(const SurfacePoint& point) const;

    // The irradiance at any points, found anew: direct_irradiance, plus what `samples` rays see the patches
    // reflect. It runs in parallel.
    [[nodiscard]] std::vector<Vec3f> gather(std::span<const Receptor> points, int samples,
                                            Reach reach = Reach::whole, uint32_t seed = 0) const;

    // For shading to look up.
    [[nodiscard]] PatchLight data() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace halation
