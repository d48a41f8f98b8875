#include "geometry/mesher/crossings.h"

#include <algorithm>
#include <cmath>

namespace halation::mesher {

// An edge, and how much of it the search for its crossing has left.
struct Bracket {
    uint32_t crossing;
    int axis;
    std::array<float, 2>
        ends;      // Coordinates along the axis: of the end that is outside, and of the one inside.
    float length;  // At the start.
};

namespace {

// Takes the gradient as the normal if it is sound: it must rise along the edge, the way out of the solid.
inline void take_normal(Crossing& crossing, const Vec3f& gradient, float rise) {
    const Vec3d wide(gradient);  // Its square may be too large or too small for a float.
    const double squared = dot(wide, wide);
    if (std::isfinite(squared) && rise > 0) crossing.normal = wide * (1 / std::sqrt(squared));
}

// A step of Newton's method, or of bisection where that would leave the bracket. Returns whether the crossing
// has settled. Newton's error is about the square of its last step.
bool refine(Crossing& crossing, Bracket& edge, const Probe& probe) {
    auto& [outside, inside] = edge.ends;
    const float slope = probe.gradient[edge.axis], at = crossing.position[edge.axis];
    const bool is_square = (probe.gradient.x != 0) + (probe.gradient.y != 0) + (probe.gradient.z != 0) == 1;
    take_normal(crossing, probe.gradient, slope * std::copysign(1.f, outside - inside));
    crossing.part = probe.part;
    crossing.crease = !probe.may_crease ? no_turn : is_square ? slight_turn : wide_turn;

    edge.ends[probe.value < 0] = at;
    const float newton = at - probe.value / slope;
    const bool within = newton >= std::min(inside, outside) && newton <= std::max(inside, outside);
    const float next = within ? newton : (inside + outside) / 2;
    crossing.position[edge.axis] = next;
    return std::abs(next - at) <= (within ? 0.03f : 0.001f) * edge.length;
}

void find_exactly(const SurfaceSource& source, std::vector<Bracket>& edges, std::span<Crossing> crossings) {
    constexpr int most_steps = 10;
    std::vector<Vec3f> points(edges.size());
    std::vector<Probe> probes(edges.size());
    for (int step = 1; step <= most_steps && !edges.empty(); ++step) {
        const size_t count = edges.size();
        for (size_t i = 0; i < count; ++i) points[i] = crossings[edges[i].crossing].position;
        source.probe(std::span(points).first(count), std::span(probes).first(count));
        size_t kept = 0;
        for (size_t i = 0; i < count; ++i) {
            if (!refine(crossings[edges[i].crossing], edges[i], probes[i])) edges[kept++] = edges[i];
        }
        edges.resize(kept);
    }
}

}  // namespace

// Takes the field to be linear along each edge. With `brackets`, that is only where a search begins.
inline void BlockCrossings::interpolate_along(int axis, const BlockSamples& samples,
                                              std::vector<Bracket>* brackets) {
    samples.for_each_cut_edge(axis, block_cells + 1 - unit_step(axis), [&](const Int3& start) {
        const auto index = uint16_t(crossings_.size());
        indices_[edge_slot(axis, start.x, start.y, start.z)] = index;
        const Int3 end = start + unit_step(axis);
        const std::array at{samples.plane(axis, start[axis]), samples.plane(axis, end[axis])};
        const float first = *samples.values_from(start), second = *samples.values_from(end);
        const int outer = first < 0;  // Which end is outside.
        const float outwards = float(2 * outer - 1);

        Crossing& crossing = crossings_.emplace_back(Crossing{samples.point(start), 0, Vec3f(0), no_turn});
        crossing.normal[axis] = outwards;
        if (std::isnan(first) ||
            std::isnan(second)) {  // Where samples give out, a flat side closes the solid.
            crossing.position[axis] = at[1 - outer];
            crossing.crease = slight_turn;
            return;
        }
        const float t = std::isfinite(first - second) ? first / (first - second) : 0.5f;
        crossing.position[axis] += t * (at[1] - at[0]);
        if (brackets) {
            brackets->push_back({index, axis, {at[outer], at[1 - outer]}, at[1] - at[0]});
        } else {
            const Vec3f gradient = mix(samples.gradient(start), samples.gradient(end), t);
            take_normal(crossing, gradient, gradient[axis] * outwards);
        }
    });
}

// Flattened, so that each axis gets code of its own.
[[gnu::flatten]] BlockCrossings::BlockCrossings(const SurfaceSource& source, const BlockSamples& samples) {
    constexpr size_t usual_most = 4 * block_cells * block_cells;
    crossings_.reserve(usual_most);
    std::vector<Bracket> brackets;
    if (source.probe) brackets.reserve(usual_most);
    std::vector<Bracket>* wanted = source.probe ? &brackets : nullptr;
    interpolate_along(0, samples, wanted);
    interpolate_along(1, samples, wanted);
    interpolate_along(2, samples, wanted);
    find_exactly(source, brackets, crossings_);
}

}  // namespace halation::mesher
