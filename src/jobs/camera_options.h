#pragma once

// What the options say of the camera, before there is a stage.
#include <halation/options.h>

namespace halation {

// Which of the scene's cameras they ask for, if any, and if it is there.
[[nodiscard]] std::optional<size_t> camera_index(std::span<const SceneCamera> cameras,
                                                 const RenderOptions& options);

// In degrees, from fov, or from the sensor and a focal length or lens that is focused at infinity.
// Throws FileError.
[[nodiscard]] std::optional<double> fov_of(const RenderOptions& options);

// The exposure that iso, f-number and shutter give. Throws std::invalid_argument if it lacks one.
[[nodiscard]] double camera_stops(const RenderOptions& options);

// Whether straight edges bend, so that only rays can draw them.
[[nodiscard]] inline bool bends_rays(const RenderOptions& options) {
    return options.lens || options.panorama;
}

// Whether a view needs more than its framing.
[[nodiscard]] inline bool has_optics(const RenderOptions& options) {
    return bends_rays(options) || options.f_number || options.focal_length || options.focus;
}

// With the size and background that follow from a panorama or a sensor. A second call changes nothing.
[[nodiscard]] RenderOptions with_camera_defaults(RenderOptions options);

// Without the panorama and the lens options.
[[nodiscard]] RenderOptions as_pinhole(RenderOptions options);

}  // namespace halation
