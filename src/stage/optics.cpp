// Real lenses are after Kolb, Mitchell and Hanrahan 1995, "A Realistic Camera Model for Computer Graphics".
#include "stage/optics.h"

#include <halation/error.h>

#include <algorithm>
#include <numbers>

#include "scene/prescription.h"
#include "stage/iris.h"

namespace halation {
namespace {

// Finds the exit pupil, which it takes to be convex, for a point of the film and a round stop.
class PupilFinder {
public:
    PupilFinder(std::span<const LensFace> faces, float stop_radius, float on_film)
        : faces_(faces), stop_radius_(stop_radius), on_film_(on_film) {}

    // It is looked for outwards from `guess`. Its light is the projected solid angle.
    [[nodiscard]] std::optional<ExitPupil> find(float guess, float step) const {
        for (int i = 0; float(i >> 1) * step < 2 * reach() && i < 8192; ++i) {
            const int steps = i % 2 == 0 ? i / 2 : -(i + 1) / 2;
            const float x = guess + float(steps) * step;
            if (passes({x, 0})) return measure(x);
        }
        return std::nullopt;
    }

private:
    // A face that bulges towards the film takes rays from beyond its own rim.
    [[nodiscard]] float reach() const { return 2 * std::sqrt(faces_.front().radius2) + on_film_; }

    [[nodiscard]] bool passes(const Vec2f& on_plane) const {
        scalar::LensRay ray{{on_film_, 0, 0},
                            scalar::normalize({on_plane.x - on_film_, on_plane.y, faces_.front().gap})};
        return scalar::pass_faces(faces_.data(), int(faces_.size()), ray) &&
               std::hypot(ray.at_stop.x, ray.at_stop.y) <= stop_radius_;
    }

    [[nodiscard]] Vec2f rim_between(Vec2f inside, Vec2f outside) const {
        for (int i = 0; i < 18; ++i) {
            const Vec2f middle = (inside + outside) / 2.f;
            (passes(middle) ? inside : outside) = middle;
        }
        return outside;
    }

    // In columns at Chebyshev's nodes, which sum an ellipse exactly.
    [[nodiscard]] ExitPupil measure(float inside) const {
        constexpr int columns = 12;
        constexpr float margin = 1.02f;  // For pupils between those of the table.
        const float left = rim_between({inside, 0}, {-reach(), 0}).x,
                    right = rim_between({inside, 0}, {reach(), 0}).x, half = (right - left) / 2;
        ExitPupil pupil{(left + right) / 2, margin * half, 0, 0};
        const float gap2 = faces_.front().gap * faces_.front().gap;
        for (int i = 0; i < columns; ++i) {
            const float angle = scalar::pi * (float(i) + 0.5f) / columns, along = std::cos(angle);
            const float x = pupil.centre + half * along, height = rim_between({x, 0}, {x, reach()}).y;
            pupil.half_height = std::max(pupil.half_height,
                                         margin * height / std::sqrt(1 - along * along / (margin * margin)));
            const float distance2 = gap2 + (x - on_film_) * (x - on_film_) + height * height / 3;
            pupil.light +=
                2 * height * half * std::sin(angle) * (scalar::pi / columns) * gap2 / (distance2 * distance2);
        }
        return pupil;
    }

    std::span<const LensFace> faces_;
    float stop_radius_, on_film_;
};

}  // namespace

StageOptics prescribed_optics(const Prescription& lens, double film_gap, double f_number, int blades,
                              double film_radius) {
    const Paraxial figures = paraxial(lens);
    const double opening = std::min(figures.f_number / f_number, 1.0);
    const std::vector<LensFace> faces = faces_from_film(lens, film_gap);
    StageOptics optics{.kind = StageOptics::Kind::prescription,
                       .aperture_radius = figures.entrance_pupil * opening / 2 * millimetre,
                       .focal_length = figures.focal_length,
                       .blades = blades,
                       .face_count = int(faces.size()),
                       .pinhole_depth = float(pinhole_depth(lens, film_gap)),
                       .pupil_depth = float(figures.pupil_depth),
                       .stop_radius = float(lens.surfaces[figures.stop].diameter * opening / 2),
                       .film_radius = float(film_radius)};
    std::ranges::copy(faces, optics.faces.begin());
    const auto step = float(film_gap / f_number / 32);
    ExitPupil last{0, 0, 0, 0};
    for (int i = 0; i <= StageOptics::pupil_steps; ++i) {
        const auto find = [&](float stop_radius) {
            return PupilFinder(faces, stop_radius, float(film_radius * i / StageOptics::pupil_steps))
                .find(last.centre, step);
        };
        // The bounds take in the blades' corners, and the light is that of a round stop of their area.
        const auto round = find(optics.stop_radius);
        if (round)
            last =
                blades == 0 ? *round : find(optics.stop_radius * scalar::iris_reach(blades)).value_or(*round);
        last.light = round ? round->light : 0;
        optics.pupils[i] = last;
    }
    const float on_axis = optics.pupils.front().light;
    if (!(on_axis > 0)) throw Error("no light gets through the lens");
    for (ExitPupil& pupil : optics.pupils) pupil.light /= on_axis;
    return optics;
}

View seen_from(View view, const Vec2d& offset, double focus) {
    view.camera_to_stage[3] += view.camera_to_stage[0] * offset.x + view.camera_to_stage[1] * offset.y;
    view.middle -= offset / focus;
    view.optics = nullptr;
    return view;
}

// Vogel's spiral, as in a sunflower.
Vec2d aperture_point(int blades, int index, int count) {
    if (count == 1) return Vec2d(0);
    const auto [x, y] = scalar::point_on_iris(
        blades, {(float(index) + 0.5f) / float(count), float(glm::fract(index / std::numbers::phi))});
    return {x, y};
}

int points_to_fill(double blur_radius, int fewest, int most) {
    const double wanted = std::numbers::pi * blur_radius * blur_radius;
    return wanted < most ? std::max(int(wanted), fewest) : most;
}

}  // namespace halation
