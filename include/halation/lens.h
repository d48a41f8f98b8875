#pragma once

// Lenses of several elements, from their prescriptions. All lengths are in millimetres.
#include <filesystem>
#include <optional>
#include <vector>

namespace halation {

/// A spherical face of glass, or an opening.
struct LensSurface {
    double radius = 0;    ///< Positive if its centre is on the film's side; 0 is flat.
    double gap = 0;       ///< Along the axis, to the next surface. Focusing sets the last one.
    double ior = 1;       ///< The index of refraction behind it.
    double diameter = 0;  ///< Of the part that light passes.
};

/// The surfaces run from the scene to the film. The stop is a flat one with the same index on both sides;
/// failing that, it is whichever narrows the beam most.
struct Prescription {
    static constexpr size_t most_surfaces = 100;

    std::vector<LensSurface> surfaces;
};

/// What a lens does to rays close to its axis.
struct Paraxial {
    double focal_length = 0;
    double back_focus = 0;      ///< From the last vertex to the film, focused at infinity.
    double entrance_pupil = 0;  ///< Its diameter, wide open.
    double pupil_depth = 0;     ///< How far that lies behind the first vertex. The camera's eye is there.
    double f_number = 0;        ///< Wide open.
    size_t stop = 0;            ///< Among the surfaces.
};

/// Reads a CSV table or pbrt's .dat; docs/cameras.md describes them. Throws FileError.
[[nodiscard]] Prescription load_lens(const std::filesystem::path& file);

// These throw std::invalid_argument, naming the surface, for a lens that makes no sense or no real image.

[[nodiscard]] Paraxial paraxial(const Prescription& lens);

/// From the last vertex to the image of a point that is `distance` before the entrance pupil, which may be
/// infinite. Nothing if the point is too near to have one.
[[nodiscard]] std::optional<double> film_distance(const Prescription& lens, double distance);

/// How far behind the last vertex an exact ray crosses the axis, if it came in parallel to it at `height`.
/// Nothing if the lens blocks it. The difference from the back focus is the spherical aberration.
[[nodiscard]] std::optional<double> axis_crossing(const Prescription& lens, double height);

}  // namespace halation
