#include "simulate/rigid/solid.h"

#include <halation/geometry.h>

#include <map>

#include "core/sets.h"

namespace halation::simulate::rigid {
namespace {

// The edges that no other runs against.
std::vector<Line> rims_of(const Surface& surface) {
    std::vector<Line> edges, reversed, rims;
    for (const Triangle& triangle : surface.triangles) {
        for (size_t i = 0; i < 3; ++i) {
            edges.push_back({triangle[i], triangle[(i + 1) % 3]});
            reversed.push_back({triangle[(i + 1) % 3], triangle[i]});
        }
    }
    std::ranges::sort(edges), std::ranges::sort(reversed);
    std::ranges::set_difference(edges, reversed, std::back_inserter(rims));
    return rims;
}

// With a fan from the middle of each hole, after its own triangles.
Surface capped(Surface surface) {
    const std::vector<Line> rims = rims_of(surface);
    DisjointSets holes(surface.points.size());
    for (const auto& [from, to] : rims) holes.join(from, to);
    std::map<uint32_t, std::vector<Line>> edges_of_hole;
    for (const Line& rim : rims) edges_of_hole[holes.find(rim[0])].push_back(rim);
    for (const auto& [hole, edges] : edges_of_hole) {
        Vec3d sum(0);
        for (const auto& [from, to] : edges) {
            sum += surface.points[from];
            surface.triangles.push_back({to, from, uint32_t(surface.points.size())});
        }
        surface.points.emplace_back(sum / double(edges.size()));
    }
    return surface;
}

struct Component {
    double area = 0, cap_area = 0, volume = 0;
    Box3d bounds;

    [[nodiscard]] bool is_solid() const {
        return cap_area < 0.05 * area && std::abs(volume) > 1e-5 * area * std::sqrt(area);
    }
};

}  // namespace

// Tonon 2004, "Explicit Exact Formulas for the 3-D Tetrahedron Inertia Tensor", for any number of corners.
void Moments::add_simplex(std::initializer_list<Vec3d> corners, double measure) {
    Vec3d sum(0);
    Mat3d squares(0);
    for (const Vec3d& corner : corners) sum += corner, squares += outerProduct(corner, corner);
    const auto count = double(corners.size());
    volume += measure, first += sum * (measure / count);
    second += (squares + outerProduct(sum, sum)) * (measure / (count * (count + 1)));
}

Moments Moments::mapped(const Mat4d& affine) const {
    const Mat3d linear(affine);
    const Vec3d shift(affine[3]), turned = linear * first;
    const double growth = std::abs(determinant(linear));
    return {growth * volume, growth * (turned + volume * shift),
            growth * (linear * second * transpose(linear) + outerProduct(turned, shift) +
                      outerProduct(shift, turned + volume * shift))};
}

Mat3d Moments::inertia() const {
    const Mat3d spread = second / volume - outerProduct(center(), center());
    return Mat3d(spread[0].x + spread[1].y + spread[2].z) - spread;
}

Solid::Solid(const Surface& surface) {
    const Surface whole = capped(surface);
    DisjointSets joined(whole.points.size());
    for (const auto& [a, b, c] : whole.triangles) joined.join(a, b), joined.join(a, c);
    std::map<uint32_t, Component> parts;
    for (size_t i = 0; i < whole.triangles.size(); ++i) {
        const auto& [first, second, third] = whole.triangles[i];
        const Vec3d a = whole.points[first], b = whole.points[second], c = whole.points[third];
        const Vec3d normal = cross(b - a, c - a);
        Component& part = parts[joined.find(first)];
        (i < surface.triangles.size() ? part.area : part.cap_area) += length(normal) / 2;
        part.volume += dot(a - Vec3d(whole.points[joined.find(first)]), normal) / 6;
        part.bounds.add(a), part.bounds.add(b), part.bounds.add(c);
    }
    Component largest;
    for (const auto& [root, part] : parts) {
        if (part.is_solid() && std::abs(part.volume) > std::abs(largest.volume)) largest = part;
    }
    closed.points = sheets.points = whole.points;
    for (size_t i = 0; i < whole.triangles.size(); ++i) {
        Triangle triangle = whole.triangles[i];
        const Component& part = parts[joined.find(triangle[0])];
        // A part within the largest is a cavity if it faces the other way.
        const bool within =
            contains(largest.bounds, part.bounds.min) && contains(largest.bounds, part.bounds.max);
        if ((within ? largest : part).volume < 0) std::swap(triangle[1], triangle[2]);
        if (part.is_solid()) {
            closed.triangles.push_back(triangle);
        } else if (i < surface.triangles.size()) {
            sheets.triangles.push_back(triangle);
        }
    }
}

Moments Solid::moments(double thickness) const {
    Moments sum;
    const Vec3d apex = closed.points[0];
    for (const auto& [i, j, k] : closed.triangles) {
        const Vec3d a = closed.points[i], b = closed.points[j], c = closed.points[k];
        sum.add_simplex({apex, a, b, c}, dot(a - apex, cross(b - a, c - a)) / 6);
    }
    for (const auto& [i, j, k] : sheets.triangles) {
        const Vec3d a = sheets.points[i], b = sheets.points[j], c = sheets.points[k];
        sum.add_simplex({a, b, c}, thickness * length(cross(b - a, c - a)) / 2);
    }
    return sum;
}

}  // namespace halation::simulate::rigid
