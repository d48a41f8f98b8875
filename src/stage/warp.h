#pragma once

// Maps of the unit square onto itself that give even samples a tabulated density, by inverting the
// distribution of the rows and then that along one row.
#include "core/lane_vectors.h"
#include "stage/measured_data.h"

namespace halation::HALATION_TARGET {

// Where a coordinate from 0 to 1 falls among evenly spaced nodes.
struct Between {
    Int node;
    Float fraction;

    Between() = default;
    HALATION_INLINE Between(Int first, Float beyond) : node(first), fraction(beyond) {}
    HALATION_INLINE static Between evenly(Float x, int count) {
        const Float place = saturate(x) * float(count - 1), first = min(floor(place), float(count - 2));
        return {to_index(first), place - first};
    }
    // The same among rising values. There may be only one.
    HALATION_INLINE static Between among(Float x, const float* values, int count) {
        if (count == 1) return {0, 0.f};
        Float first = 0.f, low = values[0], high = values[1];
        for (int i = 1; i + 1 < count; ++i) {
            const Mask beyond = x >= values[i];
            first = select(beyond, Float(float(i)), first);
            low = select(beyond, Float(values[i]), low), high = select(beyond, Float(values[i + 1]), high);
        }
        return {to_index(first), saturate((x - low) / (high - low))};
    }
};

// The two or four measured views that surround a view.
class ViewBlend {
public:
    ViewBlend() = default;
    HALATION_INLINE ViewBlend(const StageMeasured& measured, Between theta, Between phi)
        : first_(phi.node * measured.theta_count + theta.node),
          theta_(theta.fraction),
          phi_(phi.fraction),
          theta_step_(measured.theta_count > 1 ? 1 : 0),
          phi_step_(measured.phi_count > 1 ? measured.theta_count : 0) {}

    // Four words from `word` on, of a table that has `view_words` for each view.
    [[nodiscard]] HALATION_INLINE Float4 operator()(const float* table, int view_words, Int word) const {
        const Gather gather(first_ * view_words + word);
        const Float4 near = mix(gather(table), gather(table + theta_step_ * view_words), theta_);
        if (phi_step_ == 0) return near;
        table += phi_step_ * view_words;
        return mix(near, mix(gather(table), gather(table + theta_step_ * view_words), theta_), phi_);
    }

private:
    Int first_;
    Float theta_, phi_;
    int theta_step_, phi_step_;
};

struct Unwarped {
    Float2 sample;
    Float density;  // At the point that it is warped to.
};

class Warp {
public:
    HALATION_INLINE Warp(const StageWarp& warp, const ViewBlend& views) : warp_(warp), views_(views) {}

    [[nodiscard]] HALATION_INLINE Float2 operator()(Float2 sample) const {
        const Int y = last_at_most(sample.y, warp_.height, [&](Int at) { return rows(at).y; });
        const Float4 row = rows(y);
        const Between down(y, reach(sample.y - row.y, row.x, row.z));
        const Float mass = sample.x * mix(row.x, row.z, down.fraction);
        const Int x = last_at_most(mass, warp_.width, [&](Int at) { return node(at, down).y; });
        const Float2 left = node(x, down);
        const Float across = reach(mass - left.y, left.x, node(x + 1, down).x);
        return {(to_float(x) + across) / float(warp_.width - 1),
                (to_float(y) + down.fraction) / float(warp_.height - 1)};
    }

    [[nodiscard]] HALATION_INLINE Unwarped undo(Float2 point) const {
        const Between across = Between::evenly(point.x, warp_.width),
                      down = Between::evenly(point.y, warp_.height);
        const Float4 row = rows(down.node);
        const Float2 left = node(across.node, down), right = node(across.node + 1, down);
        return {{(left.y + mass_within(across.fraction, left.x, right.x)) /
                     max(mix(row.x, row.z, down.fraction), 1e-30f),
                 row.y + mass_within(down.fraction, row.x, row.z)},
                mix(left.x, right.x, across.fraction) * float((warp_.width - 1) * (warp_.height - 1))};
    }

private:
    // Row y and the next.
    [[nodiscard]] HALATION_INLINE Float4 rows(Int y) const {
        return views_(&warp_.rows->x, 2 * warp_.height, y << 1);
    }

    [[nodiscard]] HALATION_INLINE Float2 node(Int x, const Between& down) const {
        const Float4 pair =
            views_(&warp_.nodes->x, 2 * warp_.width * warp_.height, (x * warp_.height + down.node) << 1);
        return {mix(pair.x, pair.z, down.fraction), mix(pair.y, pair.w, down.fraction)};
    }

    // The cell among `count` nodes in which a running mass passes `mass`.
    template <class MassBefore>
    HALATION_INLINE static Int last_at_most(Float mass, int count, MassBefore mass_before) {
        Int first = 0;
        for (int cells = count - 1; cells > 1; cells -= cells / 2) {
            const Int middle = first + cells / 2;
            first = select(mass_before(middle) <= mass, middle, first);
        }
        return first;
    }

    // Of a cell whose density goes from `start` to `end`; and the reverse.
    HALATION_INLINE static Float mass_within(Float fraction, Float start, Float end) {
        return fraction * mix(start, end, 0.5f * fraction);
    }
    HALATION_INLINE static Float reach(Float mass, Float start, Float end) {
        const Float there = sqrt(max(square(start) + 2.f * mass * (end - start), 0.f));
        return saturate(2.f * mass / max(start + there, 1e-30f));
    }

    const StageWarp& warp_;
    const ViewBlend& views_;
};

}  // namespace halation::HALATION_TARGET
