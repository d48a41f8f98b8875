// What a lit material looks like when it may not depend on the view: every lobe reflects as a matte one with
// the same albedo, and glass becomes alpha.
#include "render/dabs.h"

#include <algorithm>

#include "color/tone_curve.h"
#include "core/sampling.h"
#include "shade/batch.h"
#include "shade/environment.h"
#include "shade/lights.h"
#include "stage/coverage.h"

namespace halation::HALATION_TARGET {
namespace {

class DabBatch : ShadingBatch {
public:
    DabBatch(const StageData& data, std::span<const Dab> dabs)
        : ShadingBatch(data, data.instances[dabs.front().instance].material,
                       (int(dabs.size()) + lane_count - 1) / lane_count) {
        fetch(dabs);
        finishes.find(stage, material, surfaces, count);
        if (material.unlit) return;
        make_bsdfs();
        for (int i = 0; i < count; ++i) views[i].cosine = mean_cosine;
        look_up_outlooks(views);
    }

    [[nodiscard]] HALATION_LOOP Float4 color(int i, const DabPainting& painting) const {
        if (material.unlit) return with_w(glow(i), alphas_[i]);
        const Albedo albedo = albedo_of(material, bsdf(i), views[i]);
        Float3 reflected = albedo.glossy + albedo.broad + splat(1.f - through_coat(i));
        Float opacity = 1.f;
        if (material.has_glass) {
            // Alpha cannot tint or bend what is behind, so what glass would tint or bend becomes a veil.
            const Float veil = max(0.7f * bsdf(i).roughness, material.solid ? 0.25f : 0.06f);
            const Float clear = smallest(bsdf(i).tint) * (1.f - veil);
            reflected += (bsdf(i).tint - splat(clear)) * bsdf(i).glass;
            opacity = max(1.f - clear * bsdf(i).glass, 1e-3f);
        }
        const bool is_bent = painting.shows_relief && (material.normal_map.texels || material.decor);
        Float3 light = reflected * xyz(lights_[i]) * (is_bent ? relief(i) : Float(1.f)) + glow(i);
        if (material.has_baked_light) light += baked(i);
        light = balanced(painting.balance, light);
        return with_w(apply_tone(painting.tonemap, light * (painting.exposure / opacity)),
                      alphas_[i] * opacity);
    }

private:
    static constexpr float mean_cosine = 2 / 3.f;  // Of the directions that light leaves a matte surface in.

    HALATION_LOOP void fetch(std::span<const Dab> dabs) {
        alignas(Int) int32_t instances[max_count * lane_count], triangles[max_count * lane_count];
        Float4 places[max_count];
        Float sides[max_count];
        const auto* words = reinterpret_cast<const float*>(dabs.data());
        for (int i = 0, first = 0; i < count; ++i, first += lane_count) {
            const Gather dab(min(lane_index() + first, Int(int(dabs.size()) - 1)) *
                             int(sizeof(Dab) / sizeof(float)));
            const Float4 ids = dab(words + 8);
            places[i] = dab(words), lights_[i] = dab(words + 4), sides[i] = ids.z;
            store(bits_of(ids.x), instances + first), store(bits_of(ids.y), triangles + first);
        }
        find_surfaces(instances, triangles, [&](int i, const PlacedTriangle& triangle, Surface& surface) {
            const Axes axes(triangle.face_normal * sides[i]);
            const PixelRay head_on{{xyz(places[i]), -axes.z},
                                   {axes.x * places[i].w, splat(0.f)},
                                   {axes.y * places[i].w, splat(0.f)}};
            const Meeting meeting = interpolate_surface(material, triangle, head_on, true, surface);
            alphas_[i] = material.alpha;
            if (material.alpha_mode == AlphaMode::opaque) return;
            // A mask's alpha is kept as it is, since filtering that gives a smoother outline.
            if (material.layout.color) alphas_[i] *= triangle.color.at(meeting.point).w;
            if (const Map& map = material.alpha_map; map.texels)
                alphas_[i] *= alpha_at(material, stage.texture_filter, surface.texture_points[map.uv_slot]);
        });
        for (int i = 0; i < count; ++i) smooth_normals_[i] = surfaces[i].normal;
    }

    // How much more light the bent normal gets than the smooth one, if the shadows are the same for both.
    [[nodiscard]] HALATION_LOOP Float relief(int i) const {
        const auto gain = [&](auto light_on) {
            const Float smooth = light_on(smooth_normals_[i]);
            return select(smooth > 0.f, min(light_on(surfaces[i].normal) / smooth, 3.f), Float(1.f));
        };
        const Float of_sky = gain([&](Float3 normal) {
            if (!stage.environment.texels) return Float(0.f);
            return average(panorama_level(stage.environment, panorama_uv(stage.environment, normal),
                                          panorama_level_count - 1, 1.f));
        });
        const Float of_lamps = gain([&](Float3 normal) {
            constexpr int most_lamps = 32;
            Float sum = 0.f;
            for (int j = 0; j < std::min(stage.light_count, most_lamps); ++j) {
                const auto [to_light, strength] = arrival(stage.lights[j], surfaces[i].position);
                sum += average(splat(stage.lights[j].intensity)) * strength * saturate(dot(normal, to_light));
            }
            return sum;
        });
        return mix(of_sky, of_lamps, saturate(lights_[i].w / average(xyz(lights_[i]))));
    }

    Float4 lights_[max_count];
    Float alphas_[max_count];
    Float3 smooth_normals_[max_count];
};

}  // namespace

void paint_dabs(const StageData& stage, const DabPainting& painting) {
    for (size_t first = 0; first < painting.dabs.size(); first += HitBatch::capacity) {
        const size_t count = std::min<size_t>(HitBatch::capacity, painting.dabs.size() - first);
        const DabBatch batch(stage, painting.dabs.subspan(first, count));
        alignas(Float) Vec4f colors[HitBatch::capacity];
        alignas(Int) int32_t pixels[HitBatch::capacity];
        for (int i = 0, at = 0; at < int(count); ++i, at += lane_count) {
            const Float4 color = batch.color(i, painting);
            store_interleaved(color, &colors[at].x);
            const Float3 codes = each(xyz(color), [](Float value) { return encode_srgb(saturate(value)); });
            store(to_index(codes.x) | to_index(codes.y) << 8 | to_index(codes.z) << 16 |
                      to_index(saturate(color.w) * 255.f) << 24,
                  pixels + at);
        }
        if (painting.colors) std::copy_n(colors, count, painting.colors + first);
        if (painting.pixels)
            memcpy(static_cast<void*>(painting.pixels + first), pixels, count * sizeof(Rgba8));
    }
}

}  // namespace halation::HALATION_TARGET
