#pragma once

#include <halation/options.h>

namespace halation {

// Throws FileError if one of the scene's settings is unknown or bad, or two contradict each other.
void check_settings(const Scene& scene);

// `options`, such that a scene's settings no longer choose a camera. For callers that bring their own.
[[nodiscard]] RenderOptions with_own_camera(RenderOptions options);

[[nodiscard]] constexpr bool is_ray_tracer(Renderer renderer) {
    return renderer == Renderer::whitted || renderer == Renderer::path;
}
// Whether surfaces light each other, and walls keep the sky out.
[[nodiscard]] constexpr bool bounces_light(Renderer renderer) {
    return renderer == Renderer::path || renderer == Renderer::radiosity;
}

// What options.cpp and option_checks.cpp know, and the settings need.

// The options that are in RenderOptions::given or differ from their defaults.
[[nodiscard]] std::vector<std::string> chosen_options(const RenderOptions& options);
// Whether bounces is one of those. Radiosity otherwise goes on until the light settles.
[[nodiscard]] bool limits_bounces(const RenderOptions& options);
// The part of check() that no further option could put right.
void check_so_far(const RenderOptions& options);
// All of it but that iso has its companions, which may come later, or from a flag.
void check_together(const RenderOptions& options);

// Whether the scene sets this option, for all its cameras or for one.
[[nodiscard]] bool is_from_file(const Scene& scene, std::string_view option);

// Whether with_settings, which made `options`, set the file's renderer aside for one of the caller's.
[[nodiscard]] bool has_lost_renderer(const Scene& scene, const RenderOptions& options);

}  // namespace halation
