#include "stage/classic_sky.h"

#include <algorithm>
#include <numbers>
#include <span>
#include <utility>

#include "image/panorama.h"

namespace halation {
namespace {

constexpr double pi = std::numbers::pi;
constexpr int patch_count = 256;
constexpr int blurred_level = 4;  // Enough that no lamp falls between the patches.

// An equal share of the sky.
struct Patch {
    Vec3f direction, radiance;

    [[nodiscard]] float brightness() const { return radiance.r + radiance.g + radiance.b; }
};

// On a Fibonacci spiral.
std::array<Patch, patch_count> patches_of(const StageEnvironment& environment) {
    const Level& level = environment.levels[blurred_level];
    const glm::mat3 axes(environment.axes[0], environment.axes[1], environment.axes[2]);
    std::array<Patch, patch_count> patches;
    for (int i = 0; i < patch_count; ++i) {
        const double u = std::fmod(i * std::numbers::phi, 1),
                     v = std::acos(1 - (2 * i + 1.0) / patch_count) / pi;
        const Vec4f& texel =
            environment
                .texels[level.first_texel + int(v * level.height) * level.row_length + int(u * level.width)];
        patches[i] = {axes * Vec3f(panorama_direction(u, v)), Vec3f(texel) * environment.intensity};
    }
    return patches;
}

// Takes the light within 60 degrees of the brightest patch out of them. What of it does not agree in
// direction becomes ambient.
void take_sun(std::span<Patch> patches, ClassicSky& sky) {
    const Vec3f middle = std::ranges::max(patches, {}, &Patch::brightness).direction;
    Vec3f pull(0), light(0);
    for (Patch& patch : patches) {
        if (dot(patch.direction, middle) < 0.5f) continue;
        pull += patch.direction * patch.brightness();
        light += std::exchange(patch.radiance, Vec3f(0)) / float(patch_count);
    }
    if (!(length(pull) > 0)) return;
    const float agreement = length(pull) / (patch_count * (light.r + light.g + light.b));
    sky.suns[sky.sun_count++] = {
        .kind = LightKind::sun, .backward = normalize(pull), .intensity = light * float(4 * pi * agreement)};
    sky.ambient += light * (1 - agreement);
}

}  // namespace

ClassicSky classic_sky(const StageEnvironment& environment) {
    ClassicSky sky;
    if (environment.texels == nullptr) return sky;
    std::array<Patch, patch_count> patches = patches_of(environment);
    const Vec3f floor = std::ranges::min(patches, {}, &Patch::brightness).radiance;
    for (Patch& patch : patches) patch.radiance = max(patch.radiance - floor * 1.001f, 0.f);
    sky.ambient = floor;
    for (size_t i = 0; i < std::size(sky.suns); ++i) take_sun(patches, sky);
    for (const Patch& patch : patches) sky.ambient += patch.radiance / float(patch_count);
    return sky;
}

}  // namespace halation
