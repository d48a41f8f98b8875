// Ambient occlusion (Zhukov et al. 1998, "An Ambient Light Illumination Model"): the share of an even light
// that would arrive if only near things cast shadows.
#include "core/parallel.h"
#include "jobs/bake/gauge.h"

namespace halation::baking {
namespace {

class OcclusionGauge final : public Gauge {
public:
    OcclusionGauge(const Kernels& kernels, const Faces& faces, float distance)
        : kernels_(kernels), faces_(faces), stage_(faces.stage.data()), distance_(distance) {}

    [[nodiscard]] std::vector<Vec3f> soft(std::span<const Spot> spots, int samples,
                                          uint32_t seed) const override {
        std::vector<Vec3f> open(spots.size(), Vec3f(0));
        parallel_ranges(spots.size(), 2048 / samples + 1, [&](size_t begin, size_t end) {
            RayList rays;
            for (size_t i = begin; i < end; ++i)
                rays.add_fan(faces_.receptor(spots[i]), samples, seed + i, distance_);
            const std::vector<float> shares = passing_shares(std::move(rays));
            for (size_t ray = 0; ray < shares.size(); ++ray)
                open[begin + ray / samples] += shares[ray] / float(samples);
        });
        return open;
    }

    [[nodiscard]] std::vector<Vec3f> sharp(std::span<const Spot> /*spots*/) const override { return {}; }

private:
    [[nodiscard]] std::vector<float> passing_shares(RayList rays) const {
        std::vector<float> shares;
        for (const uint8_t blocked : rays.blocked(faces_.tracer)) shares.push_back(blocked != 0 ? 0 : 1);
        constexpr int most_layers = 64;
        std::vector<Hit> hits(rays.size());
        bool goes_on = faces_.tracer.has_see_through();
        for (int layer = 0; std::exchange(goes_on, false) && layer < most_layers; ++layer) {
            faces_.tracer.closest_see_through(rays.rays(), hits.data());
            for (size_t i = 0; i < hits.size(); ++i) {
                const bool meets = shares[i] > 0 && hits[i].instance != Hit::nothing;
                if (meets)
                    shares[i] *= 1 - opacity_at(hits[i], rays.point(i, hits[i].distance)), goes_on = true;
                rays.origins[i].w = hits[i].distance + Tracer::margin(rays.origins[i], hits[i].distance);
                if (!meets) rays.directions[i].w = -1;
            }
        }
        return shares;
    }

    [[nodiscard]] float opacity_at(const Hit& hit, const Vec3f& position) const {
        const Dab dab{.position = position, .instance = hit.instance, .triangle = hit.triangle};
        Vec4f color(0);
        kernels_.paint_dabs(stage_, {.dabs = {&dab, 1}, .colors = &color});
        const StageMaterial& material = faces_.material_of(faces_.face_of(hit));
        if (material.alpha_mode != AlphaMode::mask || material.has_glass) return color.a;
        return color.a >= material.alpha_cutoff ? 1 : 0;
    }

    const Kernels& kernels_;
    const Faces& faces_;
    const StageData stage_;
    const float distance_;
};

}  // namespace

std::unique_ptr<Gauge> make_occlusion_gauge(const Kernels& kernels, const Faces& faces, float distance) {
    return std::make_unique<OcclusionGauge>(kernels, faces, distance);
}

}  // namespace halation::baking
