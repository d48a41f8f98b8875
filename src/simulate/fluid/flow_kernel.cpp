#include <numeric>

#include "simulate/fluid/flow_lanes.h"

namespace halation::HALATION_TARGET {
namespace {

// The pressure is 0 where the surface crosses the line between two middles. This is how many times steeper
// that makes it than if it were 0 at the middle in the air (Gibou, Fedkiw, Cheng and Kang 2002, "A
// Second-Order-Accurate Symmetric Discretization of the Poisson Equation on Irregular Domains").
HALATION_INLINE Float steepening(Float inside, Float outside) {
    return min((outside - inside) / max(-inside, 1e-6f), 30.f);
}

// Faces count by their open share (Batty, Bertails and Bridson 2007, "A Fast Variational Framework for
// Accurate Solid-Fluid Coupling").
HALATION_INLINE void state_continuity(const Site& at, const Flow& flow, Equations& equations) {
    constexpr float give = 1e-3f;  // Or a pocket that a moving obstacle seals and squeezes has no solution.
    const Float own = at(flow.distance), zero = 0.f;
    const Mask is_inside = own < 0.f;
    Float anchor = 0.f, inflow = 0.f, openings = 0.f, pushes = 0.f;
    each_side([&](int axis, int step) {
        const Float open = on_face(at, flow.solids.open, axis, step),
                    next = at.beside(flow.distance, axis, step);
        const Float pushed = (1.f - open) * on_face(at, flow.solids.drift, axis, step);
        inflow -= (open * on_face(at, flow.velocity, axis, step) + pushed) * float(step);
        anchor += select(next < 0.f, zero, open * steepening(own, next));
        openings += open, pushes += abs(pushed);
        if (step < 0) at.put(equations.links[axis], select(is_inside && next < 0.f, open, zero));
    });
    const Mask is_unknown = is_inside && openings > 0.f;
    at.put(equations.anchors, select(is_unknown, anchor + select(pushes > 0.f, Float(give), zero), zero));
    at.put(equations.b, select(is_unknown, inflow, zero));
}

int project(Flow& flow) {
    Equations& equations = flow.poisson.equations(flow.grid);
    std::vector<float> squares(flow.grid.size());
    flow.grid.for_each([&](uint32_t block) {
        Float sum = 0.f;
        each_site(flow.grid, block, [&](const Site& at) {
            state_continuity(at, flow, equations);
            sum += select(at(flow.distance) < 0.f, dot(at(flow.velocity), at(flow.velocity)), Float(0.f));
        });
        squares[block] = sum_of_lanes(sum);
    });
    flow.poisson.prepare();
    // In a sealed tank, no pressure can undo the divergence that rounding has made.
    const int iterations =
        flow.poisson.solve(flow.pressure, 1e-4, 1e-12 * std::accumulate(squares.begin(), squares.end(), 0.0));
    each_site(flow.grid, [&](const Site& at) {
        each_axis([&](int axis) {
            const Float low = at.beside(flow.distance, axis, -1), high = at(flow.distance);
            const Float rise = at(flow.pressure) - at.beside(flow.pressure, axis, -1);
            const Float slope =
                select(max(low, high) < 0.f, rise, rise * steepening(min(low, high), max(low, high)));
            at.put(flow.velocity[axis],
                   at(flow.velocity[axis]) - select(is_wet(at, flow, axis), slope, Float(0.f)));
        });
    });
    return iterations;
}

// The unknown is the change, so that the solver's tolerance is a share of that. No stress crosses into the
// air.
void diffuse_component(Flow& flow, int component, const Cells& viscosity, const Cells& held, float seconds,
                       bool sticks) {
    auto& [wet, reach] = flow.scratch;  // `reach` is the viscosity times the step, on each wet face.
    Cells& velocity = flow.velocity[component];
    const Cells &open = flow.solids.open[component], &drift = flow.solids.drift[component];
    wet.fit(flow.grid), reach.fit(flow.grid);
    each_site(flow.grid, [&](const Site& at) {
        at.put(wet, select(is_wet(at, flow, component), Float(1.f), Float(0.f)));
        at.put(reach, max(at(viscosity), at.beside(viscosity, component, -1)) * seconds);
    });
    Equations& equations = flow.poisson.equations(flow.grid);
    each_site(flow.grid, [&](const Site& at) {
        const Float own = at(velocity), grasp = at(held) * at(reach) * 6.f;
        Float anchor = 1.f + grasp, change = grasp * (at(drift) - own);
        each_side([&](int axis, int step) {
            // A thin wall closes only the faces across it.
            const Mask is_walled =
                at.beside(open, axis, step) == 0.f ||
                (axis != component ? on_face(at, flow.solids.open, axis, step) : Float(1.f)) == 0.f;
            const Float link = select(
                is_walled, Float(0.f),
                at(wet) * at.beside(wet, axis, step) * (at(reach) + at.beside(reach, axis, step)) * 0.5f);
            // An obstacle is a whole cell away along the component, and half a cell across it.
            const float nearness = axis == component ? 1 : sticks ? 2 : 0;
            const Float hold = select(is_walled, at(reach) * nearness, Float(0.f));
            anchor += hold;
            change +=
                link * (at.beside(velocity, axis, step) - own) + hold * (at.beside(drift, axis, step) - own);
            if (step < 0) at.put(equations.links[axis], link);
        });
        at.put(equations.anchors, at(wet) * anchor), at.put(equations.b, at(wet) * change);
    });
    flow.poisson.prepare();
    Cells& change = wet;
    flow.poisson.solve(change, 1e-3);
    each_site(flow.grid, [&](const Site& at) { at.put(velocity, at(velocity) + at(change)); });
}

void diffuse(Flow& flow, const Cells& viscosity, const Cells& held, float seconds, bool sticks) {
    for (int component = 0; component < 3; ++component)
        diffuse_component(flow, component, viscosity, held, seconds, sticks);
}

// Particles reach faces on the far side of a thin wall. Left to fall freely, those would drag them down it.
HALATION_INLINE Float spread_through_solids(const Site& at, const Cells& field, const Cells& open) {
    const Float own = at(field);
    if (all(is_known(own))) return own;
    Float least_open = at(open);
    each_side([&](int axis, int step) {
        least_open = min(least_open, select(is_known(at.beside(field, axis, step)),
                                            at.beside(open, axis, step), Float(1.f)));
    });
    return all(least_open > 0.f) ? own : select(least_open > 0.f, own, spread(at, field));
}

// Whether a face lies straight behind a thin wall, where particles reach it only with the tail of their
// weights.
HALATION_INLINE Mask is_behind_wall(const Site& at, const Flow& flow, const Vectors* weights, int axis) {
    Float in_front = 0.f;
    for (int step = -1; weights != nullptr && step <= 1; step += 2) {
        const Mask is_wall = at.beside(flow.solids.grip[axis], axis, step) > 0.5f;
        in_front = max(in_front, select(is_wall, at.beside((*weights)[axis], axis, step), Float(0.f)));
    }
    const Float own = weights != nullptr ? at((*weights)[axis]) : Float(0.f);
    return 5.f * own < in_front && at(flow.solids.open[axis]) > 0.f && !is_wet(at, flow, axis);
}

void extend(Flow& flow, const Vectors* weights, bool thick) {
    auto& [one, other] = flow.scratch;
    one.fit(flow.grid, NAN), other.fit(flow.grid, NAN);
    for (int axis = 0; axis < 3; ++axis) {
        Cells& velocity = flow.velocity[axis];
        each_site(flow.grid, [&](const Site& at) {
            at.put(one, select(is_wet(at, flow, axis), at(velocity), Float(NAN)));
        });
        const Cells& open = flow.solids.open[axis];
        for (int layer = 0; layer < (thick ? 3 : 1); ++layer) {
            if (layer > 0) std::swap(one, other);
            each_site(flow.grid, [&](const Site& at) { at.put(other, spread(at, one)); });
        }
        each_site(flow.grid, [&](const Site& at) { at.put(one, spread_through_solids(at, other, open)); });
        each_site(flow.grid, [&](const Site& at) {
            const Float known = spread_through_solids(at, one, open),
                        weight = weights != nullptr ? at((*weights)[axis]) : Float(1.f);
            const Mask is_free = at(open) > 0.f && weight > 0.f && !is_behind_wall(at, flow, weights, axis);
            at.put(other, select(!is_known(known) && is_free, at(velocity), known));
        });
        each_site(flow.grid, [&](const Site& at) { at.put(one, spread(at, other)); });
        each_site(flow.grid, [&](const Site& at) {
            const Float grip =
                select(is_behind_wall(at, flow, weights, axis), Float(2.f), at(flow.solids.grip[axis]));
            at.put(velocity, mix(or_zero(spread(at, one)), at(flow.solids.drift[axis]), grip));
        });
    }
}

}  // namespace

extern constinit const simulate::fluid::FlowKernels flow_kernels{project, diffuse, extend};

}  // namespace halation::HALATION_TARGET
