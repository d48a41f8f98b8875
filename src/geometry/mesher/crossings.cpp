#include "geometry/mesher/crossings.h"

#include <algorithm>
#include <cmath>

namespace halation::mesher {
namespace {

// An edge, and how much of it the search for its crossing has left.
struct Bracket {
    uint32_t crossing;
    int axis;
    float inside, outside;  // Coordinates along the axis.
    float tolerance;
};

// Takes the gradient as the normal if it is sound: it must lead out of the solid, the way the edge does.
void take_normal(Crossing& crossing, const Vec3f& gradient, const Bracket& edge) {
    const Vec3d wide(gradient);  // Its square may be too large or too small for a float.
    const double squared = dot(wide, wide);
    if (std::isfinite(squared) && wide[edge.axis] * (edge.outside - edge.inside) > 0) {
        crossing.normal = wide * (1 / std::sqrt(squared));
    }
}

Bracket whole_edge(const BlockSamples& samples, const Int3& start, int axis, size_t crossing) {
    float inside = samples.plane(axis, start[axis]), outside = samples.plane(axis, start[axis] + 1);
    const float tolerance = 1e-3f * (outside - inside);
    if (!(*samples.values_from(start) < 0)) std::swap(inside, outside);
    return {uint32_t(crossing), axis, inside, outside, tolerance};
}

// The crossing, if the field is linear along the edge. Where samples give out, a flat side closes the solid
// at the last one.
Crossing interpolate(const BlockSamples& samples, const Int3& start, const Bracket& edge, bool with_normal) {
    const int axis = edge.axis;
    const bool rising = edge.outside > edge.inside;
    const Int3 end = start + unit_step(axis), in = rising ? start : end, out = rising ? end : start;
    const float below = *samples.values_from(in), above = *samples.values_from(out);
    Crossing crossing{samples.point(in), out - in, 0, !std::isnan(above)};
    if (std::isnan(above)) return crossing;

    const float t = std::isfinite(below - above) ? below / (below - above) : 0.5f;
    crossing.position[axis] = edge.inside + t * (edge.outside - edge.inside);
    if (with_normal) take_normal(crossing, mix(samples.gradient(in), samples.gradient(out), t), edge);
    return crossing;
}

// A step of Newton's method, or of bisection where that would leave the bracket. Returns whether the crossing
// has settled.
bool refine(Crossing& crossing, Bracket& edge, const Probe& probe) {
    float& at = crossing.position[edge.axis];
    if (!std::isnan(probe.value)) {
        take_normal(crossing, probe.gradient, edge);
        crossing.part = probe.part;
        crossing.rough = probe.rough;
    }
    (probe.value < 0 ? edge.inside : edge.outside) = at;
    const float newton = at - probe.value / probe.gradient[edge.axis];
    const bool within =
        newton >= std::min(edge.inside, edge.outside) && newton <= std::max(edge.inside, edge.outside);
    const float before = at;
    at = within ? newton : (edge.inside + edge.outside) / 2;
    return std::abs(at - before) <= edge.tolerance;
}

void find_exactly(const SurfaceSource& source, std::vector<Bracket>& edges, std::span<Crossing> crossings) {
    constexpr int most_steps = 10, most_rough_steps = 3;  // A fractal has no one crossing to settle on.
    std::vector<Vec3f> points(edges.size());
    std::vector<Probe> probes(edges.size());
    for (int step = 1; step <= most_steps && !edges.empty(); ++step) {
        const size_t count = edges.size();
        for (size_t i = 0; i < count; ++i) points[i] = crossings[edges[i].crossing].position;
        source.probe(std::span(points).first(count), std::span(probes).first(count));
        size_t kept = 0;
        for (size_t i = 0; i < count; ++i) {
            const bool settled = refine(crossings[edges[i].crossing], edges[i], probes[i]);
            if (!settled && !(probes[i].rough && step >= most_rough_steps)) edges[kept++] = edges[i];
        }
        edges.resize(kept);
    }
}

}  // namespace

BlockCrossings::BlockCrossings(const SurfaceSource& source, const BlockSamples& samples) {
    crossings_.reserve(4 * block_cells * block_cells);
    std::vector<Bracket> edges;
    for (int axis = 0; axis < 3; ++axis) {
        samples.for_each_cut_edge(axis, block_cells + 1 - unit_step(axis), [&](const Int3& start) {
            const Bracket edge = whole_edge(samples, start, axis, crossings_.size());
            indices_[edge_slot(axis, start.x, start.y, start.z)] = uint16_t(crossings_.size());
            crossings_.push_back(interpolate(samples, start, edge, !source.probe));
            if (source.probe) edges.push_back(edge);
        });
    }
    find_exactly(source, edges, crossings_);
}

}  // namespace halation::mesher
