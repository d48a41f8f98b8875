#pragma once

// What stands between a view's picture and the stage, unless that is a pinhole. It knows neither the camera's
// pose nor the count of its pixels, so a view may be moved or shrunk.
#include <halation/lens.h>

#include <array>

#include "scene/lens_faces.h"
#include "stage/view.h"

namespace halation {

// The light that reaches a point of the film comes through this ellipse on the plane of the last vertex. Its
// X runs the way that the point lies from the axis.
struct ExitPupil {
    float centre, half_width, half_height;
    float light;  // How much, as a share of what the middle of the film gets.
};

struct StageOptics {
    enum class Kind : uint8_t { thin_lens, prescription, panorama };
    static constexpr int pupil_steps = 48;

    Kind kind = Kind::thin_lens;
    double aperture_radius = 0;  // Of the entrance pupil, in scene units.
    double focus = INFINITY;     // Along the axis.
    double focal_length = 0;     // In millimetres, as are the lengths below.
    int blades = 0;
    uint32_t first_sample = 0;  // For a tracer that draws in passes.

    // Only for a prescription.
    std::array<LensFace, Prescription::most_surfaces> faces{};  // From the film.
    int face_count = 0;
    float pinhole_depth = 0, pupil_depth = 0, stop_radius = 0;
    std::array<ExitPupil, pupil_steps + 1> pupils{};  // From the axis out to `film_radius`.
    float film_radius = 0;
};

inline constexpr double millimetre = 1e-3;  // In scene units.
inline constexpr double unseen_blur = 0.2;  // A radius in pixels, below which a pinhole will do.

[[nodiscard]] inline bool has_aperture(const View& view) {
    return view.optics && view.optics->aperture_radius > 0;
}
[[nodiscard]] inline bool has_real_lens(const View& view) {
    return view.optics && view.optics->kind == StageOptics::Kind::prescription;
}

// The lens stopped down to `f_number`, with the film `film_gap` behind it and reaching `film_radius` from the
// axis.
[[nodiscard]] StageOptics prescribed_optics(const Prescription& lens, double film_gap, double f_number,
                                            int blades, double film_radius);

// The pinhole at `offset` to the right of the eye and above it, sheared so that the plane at `focus` stays
// where it is in the picture.
[[nodiscard]] View seen_from(View view, const Vec2d& offset, double focus);

// One of `count` points that are spread evenly over an aperture of radius 1.
[[nodiscard]] Vec2d aperture_point(int blades, int index, int count);

// How many of those leave no gaps in a blur of this radius, in pixels.
[[nodiscard]] int points_to_fill(double blur_radius, int fewest, int most);

}  // namespace halation
