#include "render/optics.h"

#include <algorithm>

#include "core/denormals.h"
#include "core/parallel.h"
#include "render/lens_rays.h"
#include "shade/environment.h"

namespace halation::HALATION_TARGET {
namespace {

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
            store_interleaved(with_w(is_open ? sky_through(grid, sky, x, middle, points) : splat(0.f),
                                     has_real_lens(view) ? FilmPoints(grid, x, middle).light() : Float(1.f)),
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
