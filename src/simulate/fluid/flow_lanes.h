#pragma once

#include "simulate/fluid/flow.h"
#include "simulate/fluid/site.h"

namespace halation::HALATION_TARGET {

using simulate::fluid::Equations, simulate::fluid::Flow;

// Whether the pressure acts on a cell's low face.
HALATION_INLINE Mask is_wet(const Site& at, const Flow& flow, int axis) {
    return at(flow.solids.open[axis]) > 0.f &&
           min(at(flow.distance), at.beside(flow.distance, axis, -1)) < 0.f;
}

// In fields that are being spread, NaN stands for a value that is not known yet.
HALATION_INLINE Mask is_known(Float value) { return value == value; }  // NOLINT(misc-redundant-expression)

// A cell's own value, or else the mean of its neighbours'.
HALATION_INLINE Float spread(const Site& at, const Cells& field) {
    const Float own = at(field);
    if (all(is_known(own))) return own;
    Float sum = 0.f, count = 0.f;
    each_side([&](int axis, int step) {
        const Float next = at.beside(field, axis, step);
        sum += select(is_known(next), next, Float(0.f)),
            count += select(is_known(next), Float(1.f), Float(0.f));
    });
    return select(is_known(own), own, sum / count);
}

HALATION_INLINE Float or_zero(Float value) { return select(is_known(value), value, Float(0.f)); }

}  // namespace halation::HALATION_TARGET
