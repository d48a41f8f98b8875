#include "geometry/mesher/placement.h"

#include <algorithm>
#include <cmath>

namespace halation::mesher {
namespace {

bool on_one_side(const Crossing& a, const Crossing& b, float between_parts) {
    const float crease = std::max(a.crease, b.crease);
    return dot(a.normal, b.normal) > (a.part == b.part ? crease : std::max(crease, between_parts));
}

void find_sides(Patch patch, float between_parts, PatchVertex& vertex) {
    vertex.side_count = 0;
    std::array<const Crossing*, 12> founders;
    for (size_t i = 0; i < patch.size(); ++i) {
        int side = 0;
        while (side < vertex.side_count && !on_one_side(*founders[side], *patch[i], between_parts)) ++side;
        if (side == vertex.side_count) {
            founders[vertex.side_count++] = patch[i];
            vertex.normals[side] = Vec3f(0);
        }
        vertex.side_of[i] = uint8_t(side);
        vertex.normals[side] += patch[i]->normal;
    }
    for (Vec3f& normal : std::span(vertex.normals).first(vertex.side_count)) normal = direction_of(normal);
}

// Where the line between two crossings passes from the part of one to that of the other.
Vec3f border_between(const SurfaceSource& source, const Crossing& a, const Crossing& b) {
    constexpr int count = 16;
    std::array<Vec3f, count> points;
    std::array<Probe, count> probes;
    for (int i = 0; i < count; ++i) points[i] = mix(a.position, b.position, (float(i) + 0.5f) / count);
    source.probe(points, probes);
    return mix(a.position, b.position, float(std::ranges::count(probes, a.part, &Probe::part)) / count);
}

// The place that the vertex stays near: the middle of the patch, or of a border that crosses a side of it.
Vec3f anchor_of(const SurfaceSource& source, Patch patch, const PatchVertex& vertex) {
    const Vec3f first = patch[0]->position;
    Vec3f sum(0);
    bool one_part = true;
    for (const Crossing* crossing : patch) {
        sum += crossing->position - first;
        one_part &= crossing->part == patch[0]->part;
    }
    Vec3f borders(0);
    int border_count = 0;
    for (size_t i = 0; !one_part && i < patch.size(); ++i) {
        for (size_t j = 0; j < i; ++j) {
            if (vertex.side_of[i] != vertex.side_of[j] || patch[i]->part == patch[j]->part) continue;
            borders += border_between(source, *patch[i], *patch[j]) - first;
            ++border_count;
        }
    }
    return first + (border_count > 0 ? borders / float(border_count) : sum / float(patch.size()));
}

// How far above `anchor` the tangent planes of one side's crossings pass, on average.
float height_of_side(Patch patch, const PatchVertex& vertex, int side, const Vec3f& anchor) {
    float sum = 0, count = 0;
    for (size_t i = 0; i < patch.size(); ++i) {
        if (vertex.side_of[i] != side) continue;
        sum += dot(patch[i]->normal, patch[i]->position - anchor);
        ++count;
    }
    return sum / count;
}

// The planes of sides that do not really meet, as around a thin rod, cross away from the surface, and would
// make a spike.
bool is_credible(const SurfaceSource& source, const Vec3f& point, const Vec3f& anchor, const Box3f& cell) {
    const bool in_cell = all(lessThanEqual(abs(point - cell.center()), 0.51f * cell.size()));
    if (!source.probe) return in_cell;
    const float reach = distance(point, anchor), diagonal = length(cell.size());
    if (!(reach <= 1.5f * diagonal)) return false;
    if (reach <= 0.05f * diagonal) return true;
    Probe probe;
    source.probe({&point, 1}, {&probe, 1});
    return std::abs(probe.value) <= (in_cell ? 0.25f : 0.1f) * reach * length(probe.gradient);
}

// The point nearest to the sides' planes by least squares, held to the anchor by the weakest spring that
// gives a credible answer. The spring measures in cells, so that the vertices of narrow ones keep their
// order.
Vec3f where_sides_meet(const SurfaceSource& source, Patch patch, const PatchVertex& vertex,
                       const Vec3f& anchor, const Box3f& cell) {
    Mat3d planes(0);
    Vec3d heights(0);
    for (int side = 0; side < vertex.side_count; ++side) {
        const Vec3d normal = vertex.normals[side];
        planes += outerProduct(normal, normal);
        heights += normal * double(height_of_side(patch, vertex, side, anchor));
    }
    const Vec3d size = cell.size(), narrowness = std::min({size.x, size.y, size.z}) / size;
    for (const double stiffness : {1e-6, 1e-2, 0.1, 1.0}) {
        Mat3d system = planes;
        for (int axis = 0; axis < 3; ++axis) {
            system[axis][axis] += stiffness * std::max(narrowness[axis] * narrowness[axis], 1e-3);
        }
        const Vec3f point = anchor + Vec3f(inverse(system) * heights);
        if (is_credible(source, point, anchor, cell)) return point;
    }
    return anchor;
}

}  // namespace

PatchVertex place_vertex(const SurfaceSource& source, Patch patch, const Box3f& cell) {
    PatchVertex vertex;
    find_sides(patch, wide_turn, vertex);
    vertex.position = where_sides_meet(source, patch, vertex, anchor_of(source, patch, vertex), cell);
    // Between parts a slight turn is shaded as a crease, but their border places the vertex better.
    const auto is_other_part = [&](const Crossing* crossing) { return crossing->part != patch[0]->part; };
    if (std::ranges::any_of(patch, is_other_part)) find_sides(patch, slight_turn, vertex);
    return vertex;
}

}  // namespace halation::mesher
