#pragma once

#include "render/flight.h"
#include "render/trace_frame.h"

namespace halation::HALATION_TARGET {

// Rays waiting to be traced together. Each four values of a ray lie side by side, to be fetched by a Gather.
struct RayQueue {
    static constexpr int capacity = 2 * TileTask::max_rays;

    int count = 0;
    int bounce = 0;  // How many times its rays have been scattered.
    int layers = 0;  // How many faces they have passed through since.
    bool is_shadow = false;

    [[nodiscard]] Rays rays() const { return {quads_[0], quads_[1], size_t(count)}; }
    [[nodiscard]] const Vec4f& weight_and_sample(int i) const { return quads_[2][i]; }
    [[nodiscard]] Vec4f* weights() { return quads_[2]; }  // The fourth word of each is its sample.

    HALATION_INLINE void push(Mask chosen, const Flight& flight) {
        const auto put = [&](int quad, const Float4& v) {
            store_interleaved(
                {compress(chosen, v.x), compress(chosen, v.y), compress(chosen, v.z), compress(chosen, v.w)},
                &quads_[quad][count].x);
        };
        put(0, with_w(flight.ray.origin, flight.near));
        put(1, with_w(flight.ray.direction, flight.far));
        put(2, with_w(flight.weight, float_from_bits(flight.sample)));
        if (!is_shadow) {
            put(3, {flight.width, flight.spread, float_from_bits(as_int(flight.seed)),
                    float_from_bits(as_int(flight.index))});
            put(4, with_w(flight.normal, flight.pdf));
            put(5, with_w(flight.absorption, flight.hue));
        }
        count += count_of(chosen);
    }

    HALATION_INLINE void fetch(const Gather& rays, Flight& flight) const {
        const auto get = [&](int quad) { return rays(&quads_[quad][0].x); };
        const Float4 origin = get(0), direction = get(1), weight = get(2);
        flight.ray = {xyz(origin), xyz(direction)};
        flight.near = origin.w, flight.far = direction.w;
        flight.weight = xyz(weight), flight.sample = bits_of(weight.w);
        if (is_shadow) {
            flight.width = flight.spread = 0.f;
            return;
        }
        const Float4 cone = get(3), left = get(4), medium = get(5);
        flight.width = cone.x, flight.spread = cone.y;
        flight.seed = as_bits(bits_of(cone.z)), flight.index = as_bits(bits_of(cone.w));
        flight.normal = xyz(left), flight.pdf = left.w;
        flight.absorption = xyz(medium), flight.hue = medium.w;
    }

    // A vector of neighbours. Returns the lanes that hold one; the others repeat the last.
    HALATION_INLINE Mask fetch_from(int first, Flight& flight) const {
        fetch(Gather(min(lane_index() + first, Int(count - 1)) << 2), flight);
        return lane_index() < count - first;
    }

private:
    alignas(64) Vec4f quads_[6][capacity + 20];
};

}  // namespace halation::HALATION_TARGET
