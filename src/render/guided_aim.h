#pragma once

#include "shade/light_tree.h"
#include "stage/guide.h"

namespace halation::HALATION_TARGET {

// Directions from a surface towards a guide's spots, each of which it sees as a cone.
class GuidedAim {
public:
    HALATION_INLINE GuidedAim(const Guide& guide, const Receiver& receiver) : count_(guide.spot_count) {
        for (int i = 0; i < count_; ++i) {
            const Guide::Spot& spot = guide.spots[i];
            const Float3 offset = splat(spot.center) - receiver.position;
            const Float inverse_distance = rsqrt(max(dot(offset, offset), 1e-30f));
            const Float sine2 = clamp(square(spot.radius * inverse_distance), 1e-3f, 1.f);
            Cone& cone = cones_[i];
            cone.axis = offset * inverse_distance;
            cone.height = 1.f - sqrt(1.f - sine2);
            const Float cosine = dot(receiver.normal, cone.axis);
            cone.weight = select(sine2 < 1.f && cosine > 0.05f,
                                 spot.weight * cosine * square(inverse_distance), Float(0.f));
            total_ += cone.weight;
        }
    }

    [[nodiscard]] HALATION_INLINE Mask possible() const { return total_ > 0.f; }

    [[nodiscard]] HALATION_INLINE Float3 sample(Float2 u) const {
        Float3 axis{0.f, 0.f, 1.f};
        const Float target = u.x * total_;
        Float height = 0.f, before = 0.f, left_over = 0.f, weight = 1.f;
        for (int i = 0; i < count_; ++i) {
            const Mask reached = target >= before && cones_[i].weight > 0.f;
            axis = select(reached, cones_[i].axis, axis);
            height = select(reached, cones_[i].height, height);
            left_over = select(reached, target - before, left_over);
            weight = select(reached, cones_[i].weight, weight);
            before += cones_[i].weight;
        }
        // A little short of the rim, so that rounding never puts a sample where the pdf says there are none.
        return normalize(Axes(axis).to_world(on_sphere(1.f - u.y * (height - 1e-6f), left_over / weight)));
    }

    [[nodiscard]] HALATION_INLINE Float pdf(Float3 direction) const {
        Float sum = 0.f;
        for (int i = 0; i < count_; ++i) {
            const Cone& cone = cones_[i];
            sum = select(1.f - dot(direction, cone.axis) <= cone.height,
                         sum + cone.weight * fast_reciprocal(cone.height), sum);
        }
        return sum / (2 * pi * total_ + 1e-37f);
    }

private:
    struct Cone {
        Float3 axis;
        Float height;  // Of its cap on the unit sphere.
        Float weight;
    };

    int count_;
    Float total_ = 0.f;
    Cone cones_[Guide::max_spots];
};

}  // namespace halation::HALATION_TARGET
