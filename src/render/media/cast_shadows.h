#pragma once

// The preview's shadows of media, on surfaces and on the ground.
#include "core/denormals.h"
#include "core/parallel.h"
#include "render/media/rough_light.h"
#include "render/optics.h"

namespace halation::HALATION_TARGET {

// A vector of pixels along a row. Lanes past its end repeat the last.
class PixelRun {
public:
    HALATION_INLINE PixelRun(const View& view, int x, int y)
        : count_(std::min(lane_count, view.width - x)),
          first_(size_t(y) * view.width + x),
          lanes_(min(lane_index(), Int(count_ - 1))),
          column(to_float(lanes_ + x)),
          row(float(y)) {}

    template <class Pixel>
    [[nodiscard]] HALATION_INLINE Float4 read(const Image<Pixel>& image) const {
        constexpr int pixel_bytes = sizeof(Pixel);
        return Gather(lanes_ * (pixel_bytes / int(sizeof(float))))(
            reinterpret_cast<const float*>(&image.pixels[first_]));
    }

    HALATION_INLINE void write(LinearImage& image, const Float4& values) const {
        alignas(Float) Vec4f pixels[lane_count];
        store_interleaved(values, &pixels[0].x);
        std::copy_n(pixels, count_, &image.pixels[first_]);
    }

private:
    int count_;
    size_t first_;
    Int lanes_;

public:
    const Float column, row;
};

// Where some pixels' rays end, if they do.
struct Landfall {
    Mask exists;
    Float3 position, normal;
};

// The share of light that is left at each pixel's land(run). So few rays to the sky would each cast a sharp
// shadow. So every 3 x 3 pixels aim theirs differently, and then take their mean.
template <class Land>
LinearImage light_left(const View& view, const RoughLight& light, Land land) {
    LinearImage rough(view.width, view.height), smooth(view.width, view.height);
    parallel_for(view.height, [&](size_t y) {
        const FlushDenormals flush_denormals;
        for (int x = 0; x < view.width; x += lane_count) {
            const PixelRun run(view, x, int(y));
            const auto [exists, position, normal] = land(run);
            if (!any(exists)) continue;
            const auto third = [](Float i) { return (i - 3.f * floor((i + 0.5f) / 3.f) - 1.f) / 3.f; };
            const Float3 left = light.share_left(position, normal, {third(run.column), third(run.row)});
            run.write(rough,
                      with_w(select(exists, left, splat(0.f)), select(exists, Float(1.f), Float(0.f))));
        }
    });
    parallel_for(view.height, [&](size_t row) {
        const int y = int(row);
        for (int x = 0; x < view.width; ++x) {
            Vec4f sum(0);
            for (int j = std::max(y - 1, 0); j < std::min(y + 2, view.height); ++j) {
                for (int i = std::max(x - 1, 0); i < std::min(x + 2, view.width); ++i) sum += rough.at(i, j);
            }
            smooth.at(x, y) = sum.w > 0 ? sum / sum.w : Vec4f(1);
        }
    });
    return smooth;
}

inline LinearImage light_left_on_surfaces(const MediaPreview& preview, const RoughLight& light) {
    const RayGrid rays = camera_rays(preview.view);
    return light_left(preview.view, light, [&](const PixelRun& run) {
        const auto [ray, far, stretch] = layer_sightline(rays, run.column + 0.5f, run.row + 0.5f);
        const Float depth = run.read(preview.depth).x;
        return Landfall{depth > 0.f, ray.origin + ray.direction * ((depth - rays.near) * stretch),
                        xyz(run.read(preview.normal))};
    });
}

inline void shade_the_ground(const MediaPreview& preview, const RoughLight& light, const Vec4f& ground) {
    const RayGrid rays = camera_rays(preview.view);
    const LinearImage left = light_left(preview.view, light, [&](const PixelRun& run) {
        Float column = run.column + 0.5f, row = run.row + 0.5f;
        if (rays.lens.distorts) (void)undistort(rays.lens, column, row);
        const Ray ray = camera_ray(rays, column, row).ray;
        const Float3 up = splat(Vec3f(ground));
        // Parallel rays start just before the model, and so some start below the ground.
        const Float descent = -dot(up, ray.direction), distance = (dot(up, ray.origin) - ground.w) / descent;
        const Mask seen = descent > 1e-6f && distance > (rays.parallel ? -INFINITY : 0.f);
        return Landfall{seen, ray.origin + ray.direction * select(seen, distance, Float(0.f)), up};
    });
    std::ranges::transform(left.pixels, preview.ground_shadow.pixels.begin(), [](const Vec4f& pixel) {
        return std::clamp(1 - (pixel.r + pixel.g + pixel.b) / 3, 0.f, 1.f);
    });
}

}  // namespace halation::HALATION_TARGET
