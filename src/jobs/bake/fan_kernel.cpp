#include <algorithm>

#include "core/sampling.h"
#include "jobs/kernels.h"
#include "radiosity/points.h"

namespace halation::HALATION_TARGET {

void spread_fan(const Receptor& from, uint32_t seed, uint32_t first, float far, std::span<Vec4f> origins,
                std::span<Vec4f> directions) {
    const Axes axes(splat(from.normal));
    const Float3 face = splat(from.face_normal);
    for (size_t i = 0; i < origins.size(); i += lane_count) {
        const Sampler sampler(hash(as_bits(Int(int32_t(seed)))), as_bits(lane_index() + int32_t(first + i)));
        const Float3 direction = axes.to_world(sample_cosine(sampler.pair(0)));
        // A smooth normal leans away from its face's, so some rays would go into the face.
        const Float rise = dot(direction, face);
        const auto put = [&](const Float4& values, std::span<Vec4f> all) {
            Vec4f lanes[lane_count];
            store_interleaved(values, &lanes[0].x);
            std::copy_n(lanes, std::min<size_t>(lane_count, all.size() - i), &all[i]);
        };
        put(with_w(splat(from.position) + splat(from.lift) * max(1.f - 4.f * abs(rise), 0.f), 0.f), origins);
        put(with_w(normalize(direction - face * (2.f * min(rise, 0.f))), far), directions);
    }
}

}  // namespace halation::HALATION_TARGET
