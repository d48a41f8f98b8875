#pragma once

// The rays of a view that has optics. They are out of line, so that a pinhole pays one branch.
#include "core/sampling.h"
#include "stage/iris.h"
#include "stage/optics.h"
#include "stage/rays.h"

namespace halation::HALATION_TARGET {

inline constexpr uint32_t first_lens_dimension = 1U << 31;
inline constexpr int most_lens_tries = 24;

// In the camera's own axes: right, down and forwards. Its direction advances by 1, as camera_ray's does.
struct EyeRay {
    Ray ray;
    Mask exists;
};

// The tangents of a pinhole's ray; in a panorama, the angles.
HALATION_INLINE Float2 slopes_at(const RayGrid& grid, Float x, Float y) {
    return {(x - grid.lens.principal_point.x) / grid.lens.focal_length.x,
            (y - grid.lens.principal_point.y) / grid.lens.focal_length.y};
}

HALATION_INLINE Mask everywhere() { return lane_index() > -1; }

HALATION_INLINE EyeRay panorama_ray(const RayGrid& grid, Float x, Float y) {
    const Float2 turns = slopes_at(grid, x, y) * (0.5f / pi);
    const Float level = cos_turns(turns.y);
    return {{splat(0.f), {level * sin_turns(turns.x), sin_turns(turns.y), level * cos_turns(turns.x)}},
            everywhere()};
}

HALATION_INLINE EyeRay thin_lens_ray(const RayGrid& grid, Float x, Float y, Float2 on_iris) {
    const Mask exists = grid.lens.distorts ? undistort(grid.lens, x, y) : everywhere();
    const auto radius = float(grid.optics->aperture_radius);
    const Float2 from{on_iris.x * radius, on_iris.y * -radius};
    const Float2 slopes = slopes_at(grid, x, y) - from * float(1 / grid.optics->focus);
    return {{{from.x, from.y, 0.f}, {slopes.x, slopes.y, 1.f}}, exists};
}

// Points of the film behind a real lens, where the picture is upside down.
class FilmPoints {
public:
    HALATION_INLINE FilmPoints(const RayGrid& grid, Float x, Float y)
        : optics_(*grid.optics), on_film_(slopes_at(grid, x, y) * -optics_.pinhole_depth) {
        const Float radius = sqrt(square(on_film_.x) + square(on_film_.y));
        const Mask off_axis = radius > 1e-9f;
        outwards_ = {select(off_axis, on_film_.x / radius, Float(1.f)),
                     select(off_axis, on_film_.y / radius, Float(0.f))};
        const Float steps = clamp(radius * (StageOptics::pupil_steps / optics_.film_radius), 0.f,
                                  StageOptics::pupil_steps - 1e-3f);
        const Gather row(to_int(steps) << 2);
        const auto* table = reinterpret_cast<const float*>(optics_.pupils.data());
        const Float4 inner = row(table);
        pupil_ = inner + (row(table + 4) - inner) * (steps - floor(steps));
    }

    [[nodiscard]] HALATION_INLINE Float light() const { return pupil_.w; }

    // `on_pupil` is within the unit circle. The ray is traced back to the plane of the entrance pupil.
    [[nodiscard]] HALATION_CALLED EyeRay ray(Float2 on_pupil, bool heeds_iris) const {
        const Float2 aim = outwards_ * (pupil_.x + pupil_.y * on_pupil.x) +
                           Float2{-outwards_.y, outwards_.x} * (pupil_.z * on_pupil.y) - on_film_;
        LensRay ray{{on_film_.x, on_film_.y, 0.f}, normalize({aim.x, aim.y, optics_.faces.front().gap})};
        Mask clear = pass_faces(optics_.faces.data(), optics_.face_count, ray);
        if (heeds_iris)
            clear = clear && is_within_iris(optics_.blades, ray.at_stop * (1 / optics_.stop_radius));
        const Float3 direction = ray.direction * (1.f / max(ray.direction.z, 0.1f));
        const Float3 from_eye = ray.position + Float3{0.f, 0.f, optics_.pupil_depth};
        return {{select(clear, (from_eye - direction * from_eye.z) * float(millimetre), splat(0.f)),
                 select(clear, direction, {0.f, 0.f, 1.f})},
                clear};
    }

    // A blocked ray is drawn again, so that none is wasted and alpha means what it did. The light that the
    // lens blocks is taken off afterwards, without noise.
    [[nodiscard]] HALATION_CALLED EyeRay ray(const Sampler& sampler) const {
        EyeRay found = ray(point_on_iris(0, sampler.pair(first_lens_dimension)), true);
        for (int i = 1; i < most_lens_tries && any(!found.exists && light() > 0.f); ++i) {
            const EyeRay next = ray(point_on_iris(0, sampler.pair(first_lens_dimension + i)), true);
            found = {{select(found.exists, found.ray.origin, next.ray.origin),
                      select(found.exists, found.ray.direction, next.ray.direction)},
                     found.exists || next.exists};
        }
        found.exists = found.exists && light() > 0.f;
        return found;
    }

private:
    const StageOptics& optics_;
    Float2 on_film_, outwards_;
    Float4 pupil_;  // An ExitPupil.
};

// `on_aperture` is within the unit circle, or a thin lens's iris.
HALATION_CALLED EyeRay eye_ray(const RayGrid& grid, Float x, Float y, Float2 on_aperture, bool heeds_iris) {
    switch (grid.optics->kind) {
        case StageOptics::Kind::panorama: return panorama_ray(grid, x, y);
        case StageOptics::Kind::prescription: return FilmPoints(grid, x, y).ray(on_aperture, heeds_iris);
        default: return thin_lens_ray(grid, x, y, on_aperture);
    }
}

HALATION_INLINE Ray eye_to_stage(const RayGrid& grid, const Ray& ray) {
    const Vec3f right = grid.step_x * grid.lens.focal_length.x, down = grid.step_y * grid.lens.focal_length.y;
    const auto turned = [&](Float3 v) {
        return splat(right) * v.x + splat(down) * v.y + splat(glm::cross(right, down)) * v.z;
    };
    return {splat(grid.origin) + turned(ray.origin), turned(ray.direction)};
}

HALATION_CALLED Sightline sightline_along(const RayGrid& grid, const EyeRay& eye) {
    const Ray ray = eye_to_stage(grid, eye.ray);
    const Float stretch = sqrt(dot(ray.direction, ray.direction));
    return {{ray.origin + ray.direction * grid.near, ray.direction * (1.f / stretch)},
            select(eye.exists, stretch * grid.range, Float(-1.f)),
            stretch};
}

// Through a point of the aperture, which a pixel's seed and its sample's index pick.
HALATION_CALLED Sightline sampled_sightline(const RayGrid& grid, Float x, Float y, Bits seed, Bits index) {
    const StageOptics& optics = *grid.optics;
    const Sampler sampler(seed, index + optics.first_sample);
    if (optics.kind == StageOptics::Kind::prescription)
        return sightline_along(grid, FilmPoints(grid, x, y).ray(sampler));
    return sightline_along(
        grid, eye_ray(grid, x, y, point_on_iris(optics.blades, sampler.pair(first_lens_dimension)), true));
}

}  // namespace halation::HALATION_TARGET
