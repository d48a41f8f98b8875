// The diagnostic views. Like layers, they come from what the rasterizer finds at each pixel's centre.
#include <halation/error.h>

#include <algorithm>

#include "color/srgb.h"
#include "core/parallel.h"
#include "jobs/false_colors.h"
#include "jobs/painter.h"
#include "jobs/provenance.h"
#include "jobs/shadowing.h"
#include "raster/overdraw.h"
#include "stage/filters.h"

namespace halation {
namespace {

// A picture of color_at(x, y).
template <class ColorAt>
ColorImage picture_of(const View& view, const ColorAt& color_at) {
    ColorImage picture(view.width, view.height);
    parallel_for(view.height, [&](size_t y) {
        for (int x = 0; x < view.width; ++x) picture.at(x, int(y)) = color_at(x, int(y));
    });
    return picture;
}

// The level that the stage's filter reads from the base colour's map, if there is one.
std::optional<float> mip_level(const StageData& stage, const CentreHit& hit, const scalar::PixelRay& pixel) {
    const int32_t instance = hit.instance_plus_one - 1;
    const StageMaterial& material = stage.materials[stage.instances[instance].material];
    const std::span maps(material.color_maps, material.color_map_count);
    const auto base = std::ranges::find(maps, base_color, &ColorMap::slot);
    if (base == maps.end()) return std::nullopt;

    scalar::PlacedTriangle triangle;
    scalar::load_triangle(stage, material, instance, hit.triangle, triangle);
    scalar::TexturePoint points[max_uv_slots]{};
    find_texture_points(triangle, pixel, meet(triangle, pixel.ray), material.uv_slot_count, points);
    return find_probes(base->map, stage.texture_filter, points[base->map.uv_slot]).level;
}

// Side by side, each from white where it is nearest to dark grey where it is farthest.
ColorImage picture_of_maps(std::span<const ShadowMap> maps, const View& view) {
    if (maps.empty()) throw Error("no light casts a shadow here, so there is no shadow map to show");
    const auto distance_at = [](const ShadowMap& map, int x, int y) {
        const float depth = map.depths[size_t(y) * map.row_length + x];
        return map.eye.w == 0 ? -depth : depth > 0 ? 1 / depth : INFINITY;
    };
    std::vector<Vec2f> ranges(maps.size(), {INFINITY, -INFINITY});
    parallel_for(maps.size(), [&](size_t i) {
        for (int y = 0; y < maps[i].projector.height; ++y) {
            for (int x = 0; x < maps[i].projector.width; ++x) {
                if (const float distance = distance_at(maps[i], x, y); distance < INFINITY)
                    ranges[i] = {std::min(ranges[i].x, distance), std::max(ranges[i].y, distance)};
            }
        }
    });
    const int count = int(maps.size());
    const int columns = std::min(int(std::ceil(std::sqrt(double(count) * view.width / view.height))), count);
    const Vec2f cell = Vec2f(view.width, view.height) / Vec2f(columns, (count + columns - 1) / columns);
    return picture_of(view, [&](int x, int y) {
        const Vec2f centre = Vec2f(x, y) + 0.5f, place = floor(centre / cell);
        const int i = int(place.y) * columns + int(place.x);
        if (i >= count) return Rgba8();
        const Vec2f size(maps[i].projector.width, maps[i].projector.height), scales = size / cell;
        const Vec2f texel =
            (centre - (place + 0.5f) * cell) * (1.03f * std::max(scales.x, scales.y)) + size / 2.f;
        if (any(lessThan(texel, Vec2f(0))) || any(greaterThanEqual(texel, size))) return Rgba8();
        const float distance = distance_at(maps[i], int(texel.x), int(texel.y));
        if (distance == INFINITY) return false_colors::ink;
        return false_colors::of_channels(
            Vec3f(1 - 0.8f * (distance - ranges[i].x) / (ranges[i].y - ranges[i].x + 1e-30f)));
    });
}

class DiagnosticPainter final : public Painter {
public:
    DiagnosticPainter(const Commission& commission, StagedScene& staged)
        : commission_(commission),
          stage_(staged.stage),
          clusters_(staged.clusters()),
          provenance_(commission.scene, staged.pose, staged.stage, staged.details),
          rasterizer_(make_raster_painter(commission, staged)) {}

    // The exposure still serves a sky behind the model.
    [[nodiscard]] LinearImage preview(const View& view) const override { return rasterizer_->preview(view); }

    void paint(const Shot& /*shot*/, const View& view, const Film& film, Frame& frame) const override {
        if (view.is_distorted())
            throw std::invalid_argument("diagnostic cannot be combined with a lens that distorts");
        if (film.layers) survey(view, *film.layers, {});
        const ColorImage picture = diagnose(view);
        frame.spp = 1;
        frame.blank = std::ranges::all_of(picture.pixels, [](Rgba8 pixel) { return pixel.a == 0; });
        develop(picture, view, film);
    }

    void survey(const View& view, const LayerFilm& layers, std::span<const uint8_t> left_out) const override {
        rasterizer_->survey(view, layers, left_out);
    }

private:
    using Place = Provenance::Place;

    // Each pixel is opaque, or all zeros.
    [[nodiscard]] ColorImage diagnose(const View& view) const {
        switch (commission_.options.diagnostic.value_or(Diagnostic::overdraw)) {
            case Diagnostic::mip_level: return mip_levels(view);
            case Diagnostic::overdraw: return overdraw(view);
            case Diagnostic::barycentrics: return barycentrics(view);
            case Diagnostic::uv_checker: return uv_checker(view);
            default:
                return picture_of_maps(
                    Shadowing(commission_, stage_, &clusters_, view, Shadowing::For::rasterizer)
                        .shadows()
                        .maps(),
                    view);
        }
    }

    [[nodiscard]] ColorImage mip_levels(const View& view) const {
        const StageData stage = stage_.data();
        const RayGrid rays = camera_rays(view);
        return color_hits(view, [&](const Place& /*place*/, const CentreHit& hit, const Vec2f& centre) {
            const auto level = mip_level(stage, hit, scalar::camera_ray(rays, centre.x, centre.y));
            return level ? false_colors::on_scale(*level) : false_colors::no_texture;
        });
    }

    [[nodiscard]] ColorImage overdraw(const View& view) const {
        const Image<int32_t> counts = count_overdraw(stage_, clusters_, view);
        return picture_of(view, [&](int x, int y) {
            return counts.at(x, y) > 0 ? false_colors::on_scale(float(counts.at(x, y))) : Rgba8();
        });
    }

    [[nodiscard]] ColorImage barycentrics(const View& view) const {
        return color_hits(view, [](const Place& place, const auto&...) {
            return false_colors::of_channels(place.weights);
        });
    }

    // The stage has only the coordinates that textures use, so these come from the scene's mesh.
    [[nodiscard]] ColorImage uv_checker(const View& view) const {
        return color_hits(view, [](const Place& place, const auto&...) {
            return has_uv_set(*place.mesh, 0) ? false_colors::on_checker(place.blend(place.mesh->uv_sets[0]))
                                              : false_colors::no_uvs;
        });
    }

    // A picture of color_of(place, hit, the pixel's centre), with outlines and wireframes over it.
    template <class ColorOf>
    [[nodiscard]] ColorImage color_hits(const View& view, const ColorOf& color_of) const {
        std::vector<CentreHit> hits(size_t(view.width) * view.height);
        survey(view, {.hits = hits.data()}, {});
        return picture_of(view, [&](int x, int y) {
            const CentreHit& hit = hits[size_t(y) * view.width + x];
            if (hit.instance_plus_one == 0) return Rgba8();
            const Place place = provenance_.place_of(hit.instance_plus_one - 1, hit.triangle, hit.point);
            return place.triangle < 0 ? false_colors::ink : color_of(place, hit, Vec2f(x, y) + 0.5f);
        });
    }

    // As unlit surfaces, whose colours are neither exposed nor tone mapped.
    void develop(const ColorImage& picture, const View& view, const Film& film) const {
        const auto& linear = linear_of_bytes();
        LinearImage light(view.width, view.height), unlit(view.width, view.height);
        parallel_ranges(picture.pixels.size(), 1 << 16, [&](size_t begin, size_t end) {
            for (size_t i = begin; i < end; ++i) {
                const auto [r, g, b, a] = picture.pixels[i];
                unlit.pixels[i] = Vec4d(linear[r], linear[g], linear[b], linear[a]);
                light.pixels[i] = Vec4d(0, 0, 0, linear[a]);
            }
        });
        commission_.kernels.develop_picture(light, unlit, stage_, view, film);
    }

    const Commission& commission_;
    const Stage& stage_;
    const Clusters& clusters_;
    const Provenance provenance_;
    const std::unique_ptr<Painter> rasterizer_;
};

}  // namespace

std::unique_ptr<Painter> make_diagnostic_painter(const Commission& commission, StagedScene& staged) {
    return std::make_unique<DiagnosticPainter>(commission, staged);
}

}  // namespace halation
