#pragma once

#include <halation/measured.h>

#include "stage/measured_data.h"

namespace halation {

// A StageMeasured that owns all that it points to.
class PreparedBrdf : public StageMeasured {
public:
    // The table must be sound.
    explicit PreparedBrdf(std::shared_ptr<const MeasuredBrdf> table);
    PreparedBrdf(const PreparedBrdf&) = delete;
    PreparedBrdf& operator=(const PreparedBrdf&) = delete;

    const std::shared_ptr<const MeasuredBrdf> source;

private:
    struct OwnedWarp {
        std::vector<Vec2f> nodes, rows;

        StageWarp fill(const BrdfGrid<float>& density);
    };

    OwnedWarp focus_, facets_;
    std::vector<float> thetas_, phis_, ndf_, sigma_;
};

// The direction to the eye that a table has for these angles, in radians. It is kept just clear of the pole,
// the horizon and the seam, where its angles would be lost.
[[nodiscard]] Vec3f table_eye(float theta, float phi);

// The views at which a table that is made here is read, closer together towards the horizon.
[[nodiscard]] std::vector<float> table_thetas(uint32_t count);

// It reflects as much head-on, and about as much at a glance.
[[nodiscard]] StandIn fit_stand_in(const StageMeasured& measured);

}  // namespace halation
