#pragma once

#include "trace/changing.h"

namespace halation {

// Those that rays can hit.
[[nodiscard]] std::vector<int32_t> traced_instances(const Stage& stage);

// Answers a renderer's rays on a whole stage, by the rules that materials add to what accelerators find:
//  - camera rays pass through the backs of single-sided faces;
//  - where faces coincide, one that faces the ray wins, and a see-through one wins over an opaque one.
// How much passes a see-through face is for shading to say; the ray then goes on from `beyond` it.
class Tracer {
public:
    // `left_out` is empty, or says of each instance whether it is.
    Tracer(const Stage& stage, Accel kind, MakeBvh make_bvh, MakeFieldAccelerator make_fields,
           std::span<const uint8_t> left_out = {});

    // After the stage has been updated. See ChangingAccelerator.
    void update(bool may_split, std::span<const uint8_t> left_out = {});

    void closest(const Rays& rays, bool from_camera, Hit* hits) const;

    // Whichever face is first, of those that light cannot pass.
    void closest_opaque(const Rays& rays, Hit* hits) const { opaque_.closest(rays, Query::scattered, hits); }

    // These two together tell what a shadow ray meets.
    void blocked_by_opaque(const Rays& rays, uint8_t* blocked) const { opaque_.blocked(rays, blocked); }
    void closest_see_through(const Rays& rays, Hit* hits) const {
        see_through_.closest(rays, Query::scattered, hits);
    }
    [[nodiscard]] bool has_see_through() const { return !see_through_.empty(); }

    // Faces coincide along a ray if they are this share of its origin's coordinates and its length apart.
    static constexpr float coincidence = 2e-6f;
    static float margin(const Vec4f& origin, float distance) {
        return coincidence * (distance + std::abs(origin.x) + std::abs(origin.y) + std::abs(origin.z));
    }

private:
    void settle(const Accelerator& accelerator, const Rays& rays, bool from_camera, Hit* hits) const;

    const Stage& stage_;
    ChangingAccelerator opaque_, see_through_;
};

}  // namespace halation
