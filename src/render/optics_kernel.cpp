#include "render/optics.h"

#include <algorithm>

#include "core/denormals.h"
#include "core/parallel.h"
#include "core/sampling.h"
#include "shade/environment.h"
#include "stage/iris.h"
#include "stage/optics.h"

namespace halation::HALATION_TARGET {
namespace {

constexpr uint32_t first_lens_dimension = 1U << 31;
constexpr int most_lens_tries = 24;

// In the camera's own axes: right, down and forwards. Its direction advances by 1, as camera_ray's does.
struct EyeRay {
    Ray ray;
    Mask exists;
};

// The tangents of a pinhole's ray; in a panorama, the angles.
Float2 slopes_at(const RayGrid& grid, Float x, Float y) {
    return {(x - grid.lens.principal_point.x) / grid.lens.focal_length.x,
            (y - grid.lens.principal_point.y) / grid.lens.focal_length.y};
}

Mask everywhere() { return lane_index() > -1; }

EyeRay panorama_ray(const RayGrid& grid, Float x, Float y) {
    const Float2 turns = slopes_at(grid, x, y) * (0.5f / pi);
    const Float level = cos_turns(turns.y);
    return {{splat(0.f), {level * sin_turns(turns.x), sin_turns(turns.y), level * cos_turns(turns.x)}},
            everywhere()};
}

EyeRay thin_lens_ray(const RayGrid& grid, Float x, Float y, Float2 on_iris) {
    const Mask exists = grid.lens.distorts ? undistort(grid.lens, x, y) : everywhere();
    const auto radius = float(grid.optics->aperture_radius);
    const Float2 from{on_iris.x * radius, on_iris.y * -radius};
    const Float2 slopes = slopes_at(grid, x, y) - from * float(1 / grid.optics->focus);
    return {{{from.x, from.y, 0.f}, {slopes.x, slopes.y, 1.f}}, exists};
}

// Points of the film behind a real lens, where the picture is upside down.
class FilmPoints {
public:
    FilmPoints(const RayGrid& grid, Float x, Float y)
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

    [[nodiscard]] Float light() const { return pupil_.w; }

    // `on_pupil` is within the unit circle. The ray is traced back to the plane of the entrance pupil.
    [[nodiscard]] EyeRay ray(Float2 on_pupil, bool heeds_iris) const {
        const Float2 aim = outwards_ * (pupil_.x + pupil_.y * on_pupil.x) +
                           Float2{-outwards_.y, outwards_.x} * (pupil_.z * on_pupil.y) - on_film_;
        LensRay ray{{on_film_.x, on_film_.y, 0.f}, normalize({aim.x, aim.y, optics_.faces.front().gap})};
        Mask clear = pass_faces(optics_.faces.data(), int(optics_.faces.size()), ray);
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
    [[nodiscard]] EyeRay ray(const Sampler& sampler) const {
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
EyeRay eye_ray(const RayGrid& grid, Float x, Float y, Float2 on_aperture, bool heeds_iris) {
    switch (grid.optics->kind) {
        case StageOptics::Kind::panorama: return panorama_ray(grid, x, y);
        case StageOptics::Kind::prescription: return FilmPoints(grid, x, y).ray(on_aperture, heeds_iris);
        default: return thin_lens_ray(grid, x, y, on_aperture);
    }
}

Ray eye_to_stage(const RayGrid& grid, const Ray& ray) {
    const Vec3f right = grid.step_x * grid.lens.focal_length.x, down = grid.step_y * grid.lens.focal_length.y;
    const auto turned = [&](Float3 v) {
        return splat(right) * v.x + splat(down) * v.y + splat(glm::cross(right, down)) * v.z;
    };
    return {splat(grid.origin) + turned(ray.origin), turned(ray.direction)};
}

Sightline sightline_along(const RayGrid& grid, const EyeRay& eye) {
    const Ray ray = eye_to_stage(grid, eye.ray);
    const Float stretch = sqrt(dot(ray.direction, ray.direction));
    return {{ray.origin + ray.direction * grid.near, ray.direction * (1.f / stretch)},
            select(eye.exists, stretch * grid.range, Float(-1.f)),
            stretch};
}

// Points of the aperture that together leave no gaps between the sky's texels.
std::vector<Vec2d> points_for_sky(const StageEnvironment& sky, const View& view) {
    const StageOptics& optics = *view.optics;
    const double across = sky.cube_texels ? 4 * sky.cube_faces->width : sky.levels->width;
    const double texels = optics.aperture_radius / optics.focus * across / (2 * pi);
    const bool is_real = has_real_lens(view);
    const int count = !is_real && texels < 0.1 ? 1 : points_to_fill(2 * texels, is_real ? 24 : 8, 256);
    std::vector<Vec2d> points(count);
    for (int i = 0; i < count; ++i) points[i] = aperture_point(is_real ? 0 : optics.blades, i, count);
    return points;
}

Float3 sky_through(const RayGrid& grid, const StageEnvironment& sky, Float x, Float y,
                   std::span<const Vec2d> points) {
    Float3 sum = splat(0.f);
    Float count = 0.f;
    for (const Vec2d& point : points) {
        const EyeRay eye = eye_ray(grid, x, y, {float(point.x), float(point.y)}, true);
        sum += select(eye.exists, sky_radiance(sky, eye_to_stage(grid, eye.ray).direction), splat(0.f));
        count += select(eye.exists, Float(1.f), Float(0.f));
    }
    return sum * (1.f / max(count, 1.f));
}

}  // namespace

Sightline sampled_sightline(const RayGrid& grid, Float x, Float y, Bits seed, Bits index) {
    const StageOptics& optics = *grid.optics;
    const Sampler sampler(seed, index + optics.first_sample);
    if (optics.kind == StageOptics::Kind::prescription)
        return sightline_along(grid, FilmPoints(grid, x, y).ray(sampler));
    return sightline_along(
        grid, eye_ray(grid, x, y, point_on_iris(optics.blades, sampler.pair(first_lens_dimension)), true));
}

Sightline central_sightline(const RayGrid& grid, Float x, Float y) {
    return sightline_along(grid, eye_ray(grid, x, y, {0.f, 0.f}, false));
}

PixelRay central_ray(const RayGrid& grid, Float x, Float y) {
    const auto at = [&](Float column, Float row) {
        return eye_to_stage(grid, eye_ray(grid, column, row, {0.f, 0.f}, false).ray);
    };
    const Ray ray = at(x, y), beside = at(x + 1.f, y), below = at(x, y + 1.f);
    return {
        ray, {splat(0.f), beside.direction - ray.direction}, {splat(0.f), below.direction - ray.direction}};
}

void finish_optics(Negative& picture, const StageEnvironment& sky, const View& view, const Film& film) {
    const RayGrid grid = camera_rays(view);
    const bool shows_sky = film.backdrop == Backdrop::environment && sky.texels;
    const std::vector<Vec2d> points = shows_sky ? points_for_sky(sky, view) : std::vector<Vec2d>();
    parallel_for(view.height, [&](size_t row) {
        const FlushDenormals flush_denormals;
        const auto y = int(row);
        for (int left = 0; left < view.width; left += lane_count) {
            const std::span pixels(&picture.light.at(left, y),
                                   size_t(std::min(lane_count, view.width - left)));
            const Float x = to_float(lane_index() + left) + 0.5f, middle = float(y) + 0.5f;
            const bool is_open =
                shows_sky && std::ranges::any_of(pixels, [](const Vec4f& pixel) { return pixel.a < 1; });
            alignas(Float) Vec4f found[lane_count];  // The sky, and the share of the light that arrives.
            store_interleaved(
                with_w(is_open ? sky_through(grid, sky, x, middle, points) : splat(0.f),
                       view.optics->pupils.empty() ? Float(1.f) : FilmPoints(grid, x, middle).light()),
                &found[0].x);
            for (int i = 0; i < int(pixels.size()); ++i) {
                if (shows_sky) {
                    const float unveiled = film.ground_shadow ? 1 - film.ground_shadow->at(left + i, y) : 1;
                    const float open = std::max(1 - pixels[i].a, 0.f) * unveiled;
                    pixels[i] = {Vec3f(pixels[i]) + Vec3f(found[i]) * open, 1};
                }
                const Vec4f dimming(Vec3f(found[i].w), 1);
                pixels[i] *= dimming;
                if (!picture.unlit.pixels.empty()) picture.unlit.at(left + i, y) *= dimming;
            }
        }
    });
}

}  // namespace halation::HALATION_TARGET
