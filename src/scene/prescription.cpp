#include "scene/prescription.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace halation {
namespace {

constexpr double longest_in_lens = 1e6;

double curvature_of(const LensSurface& surface) { return surface.radius == 0 ? 0 : 1 / surface.radius; }

double index_before(const Prescription& lens, size_t i) { return i == 0 ? 1 : lens.surfaces[i - 1].ior; }

// Its height, and its slope times the index that it is in.
struct ParaxialRay {
    double height, slope;
};

// From the plane of the first vertex to just behind surface `last`.
ParaxialRay follow_paraxial(const Prescription& lens, ParaxialRay ray, size_t last) {
    for (size_t i = 0; i <= last; ++i) {
        if (i > 0) ray.height += ray.slope * lens.surfaces[i - 1].gap / index_before(lens, i);
        ray.slope -=
            ray.height * curvature_of(lens.surfaces[i]) * (lens.surfaces[i].ior - index_before(lens, i));
    }
    return ray;
}

ParaxialRay leaving(const Prescription& lens, ParaxialRay ray) {
    return follow_paraxial(lens, ray, lens.surfaces.size() - 1);
}

void check_surfaces(const Prescription& lens) {
    const size_t count = lens.surfaces.size();
    if (count < 2 || count > Prescription::most_surfaces)
        throw std::invalid_argument(
            fmt::format("a lens has from 2 to {} surfaces, not {}", Prescription::most_surfaces, count));
    for (size_t i = 0; i < count; ++i) {
        if (const auto fault = fault_of(lens.surfaces[i]))
            throw std::invalid_argument(fmt::format("surfaces[{}]: {}", i, *fault));
    }
    if (std::abs(lens.surfaces.back().ior - 1) > 1e-3)
        throw std::invalid_argument(
            fmt::format("the last surface must have air behind it, not an index of {}; is one missing?",
                        lens.surfaces.back().ior));
}

// The diameter of the parallel beam that would just fill a surface.
double beam_filling(const Prescription& lens, size_t i) {
    return lens.surfaces[i].diameter / std::abs(follow_paraxial(lens, {1, 0}, i).height);
}

size_t find_stop(const Prescription& lens) {
    const auto rank = [&](size_t i) {
        const bool is_opening = lens.surfaces[i].radius == 0 && lens.surfaces[i].ior == index_before(lens, i);
        return std::pair(!is_opening, beam_filling(lens, i));
    };
    size_t stop = 0;
    for (size_t i = 1; i < lens.surfaces.size(); ++i) {
        if (rank(i) < rank(stop)) stop = i;
    }
    return stop;
}

float squared_radius(const LensSurface& surface) { return float(surface.diameter * surface.diameter / 4); }

}  // namespace

std::optional<std::string> fault_of(const LensSurface& s) {
    if (!(s.diameter >= 1e-3 && s.diameter <= longest_in_lens))
        return fmt::format("the diameter must be from 0.001 to {:g} mm, not {}", longest_in_lens, s.diameter);
    if (!(s.gap >= 0 && s.gap <= longest_in_lens))
        return fmt::format("the gap must be from 0 to {:g} mm, not {}", longest_in_lens, s.gap);
    if (!(s.ior >= 1 && s.ior <= 5)) return fmt::format("the index must be from 1 to 5, not {}", s.ior);
    // Published diameters are rounded, and a fisheye's faces are all but half spheres.
    if (s.radius != 0 && !(std::abs(s.radius) >= 0.45 * s.diameter))
        return fmt::format("a sphere of radius {} cannot be {} across", s.radius, s.diameter);
    return std::nullopt;
}

Paraxial paraxial(const Prescription& lens) {
    check_surfaces(lens);
    const ParaxialRay parallel = leaving(lens, {1, 0});
    Paraxial found{-1 / parallel.slope, -parallel.height / parallel.slope};
    if (!(found.focal_length >= 0.01 && found.focal_length <= longest_in_lens && found.back_focus > 0)) {
        throw std::invalid_argument(fmt::format(
            "the lens makes no image behind itself: its focal length is {:.4g} mm and its back focus {:.4g} "
            "mm; a radius is positive if its centre is on the film's side",
            found.focal_length, found.back_focus));
    }
    found.stop = find_stop(lens);
    found.entrance_pupil = beam_filling(lens, found.stop);
    found.pupil_depth =
        follow_paraxial(lens, {0, 1}, found.stop).height / follow_paraxial(lens, {1, 0}, found.stop).height;
    found.f_number = found.focal_length / found.entrance_pupil;
    if (!(found.entrance_pupil <= longest_in_lens && std::abs(found.pupil_depth) <= longest_in_lens))
        throw std::invalid_argument("the stop lies at a focus, so the lens has no entrance pupil");
    return found;
}

std::optional<double> film_distance(const Prescription& lens, double distance) {
    const double from_vertex = distance - paraxial(lens).pupil_depth;
    const ParaxialRay ray = leaving(lens, {1, 1 / from_vertex});
    const double gap = -ray.height / ray.slope;
    return from_vertex > 0 && ray.slope < 0 && gap > 0 ? std::optional(gap) : std::nullopt;
}

std::optional<double> axis_crossing(const Prescription& lens, double height) {
    const double back_focus = paraxial(lens).back_focus;
    if (std::abs(height) < 1e-9) return back_focus;
    std::vector<LensFace> faces;
    for (size_t i = 0; i < lens.surfaces.size(); ++i) {
        const LensSurface& surface = lens.surfaces[i];
        faces.push_back({i == 0 ? 0 : float(lens.surfaces[i - 1].gap), float(curvature_of(surface)),
                         float(index_before(lens, i) / surface.ior), squared_radius(surface), false});
    }
    scalar::LensRay ray{{float(height), 0, 0}, {0, 0, 1}};
    if (!scalar::pass_faces(faces.data(), int(faces.size()), ray)) return std::nullopt;
    return ray.position.z - double(ray.position.x) * ray.direction.z / ray.direction.x;
}

double pinhole_depth(const Prescription& lens, double film_gap) {
    const ParaxialRay chief = leaving(lens, {-paraxial(lens).pupil_depth, 1});
    return chief.height + film_gap * chief.slope;
}

std::vector<LensFace> faces_from_film(const Prescription& lens, double film_gap) {
    const size_t stop = paraxial(lens).stop;
    std::vector<LensFace> faces;
    for (size_t i = lens.surfaces.size(); i-- > 0;) {
        const LensSurface& surface = lens.surfaces[i];
        faces.push_back({float(faces.empty() ? film_gap : surface.gap), -float(curvature_of(surface)),
                         float(surface.ior / index_before(lens, i)), squared_radius(surface), i == stop});
    }
    return faces;
}

}  // namespace halation
