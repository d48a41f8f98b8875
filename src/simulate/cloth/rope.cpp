#include <fmt/format.h>

#include <map>
#include <numbers>

#include "geometry/weld.h"
#include "simulate/cloth/fabric.h"
#include "simulate/cloth/strands.h"

namespace halation::simulate::cloth {
namespace {

constexpr double rope_density = 600;  // In kg/m³, as laid hemp or nylon has.

// The same course, in equal steps.
std::vector<Vec4f> resampled(const Strand& strand, size_t links) {
    const std::vector<Vec4f>& old = strand.course;
    const double step = strand.length() / double(links);
    std::vector<Vec4f> course{old.front()};
    double passed = 0;
    for (size_t i = 1; i < old.size(); ++i) {
        const double part = distance(Vec3f(old[i - 1]), Vec3f(old[i]));
        for (double next = 0; course.size() < links && (next = step * double(course.size()) - passed) < part;)
            course.push_back(mix(old[i - 1], old[i], float(next / part)));
        passed += part;
    }
    course.push_back(old.back());
    return course;
}

// Gives each place a radius, and returns the largest.
float settle_radii(std::span<Strand> strands, std::optional<double> thickness, float longest) {
    float largest = 0;
    for (const Strand& strand : strands) {
        for (const Vec4f& place : strand.course) largest = std::max(largest, place.w);
    }
    const float wanted = thickness ? float(*thickness / 2) : largest > 0 ? largest : longest / 200;
    for (Strand& strand : strands) {
        for (Vec4f& place : strand.course) place.w = largest > 0 ? place.w * (wanted / largest) : wanted;
    }
    return wanted;
}

// Strands that end at one place are knotted there.
std::vector<uint32_t> add_points(const Strand& strand, std::map<WeldKey, uint32_t>& knots, Fabric& fabric) {
    std::vector<uint32_t> path;
    for (const Vec4f& place : strand.course) {
        const bool is_end = path.empty() || path.size() + 1 == strand.course.size();
        const uint32_t next = fabric.points.size();
        path.push_back(is_end ? knots.try_emplace(weld_key(place), next).first->second : next);
        if (path.back() == next) fabric.points.emplace_back(place), fabric.radii.push_back(place.w);
    }
    return path;
}

void tie_links(std::span<const uint32_t> path, double stretch, double density, Fabric& fabric) {
    const double rigidity = density * standard_gravity * std::pow(fabric.bending, 3);
    float earlier = 0;
    for (size_t i = 1; i < path.size(); ++i) {
        const uint32_t a = path[i - 1], b = path[i];
        const float length = std::max(distance(fabric.points[a], fabric.points[b]), fabric.spacing / 100);
        fabric.sticks.push_back({{a, b}, {length, float(stretch * length), float(stretch * length)}});
        for (const uint32_t end : {a, b}) {
            fabric.masses[end] += density * length / 2, fabric.sails[end] += fabric.radii[end] * length;
            fabric.facets[end] = {a, b, b};
        }
        if (i > 1 && rigidity > 0) {
            const double compliance = std::min((earlier + length) / 2 / rigidity, 1e20);
            fabric.joints.push_back({{path[i - 2], a, b}, {1 / earlier, 1 / length, float(compliance)}});
        }
        earlier = length;
    }
}

}  // namespace

Fabric lay_rope(const Matter& body, const body::Rope& settings, const World& world) {
    std::vector<Strand> strands = strands_of(body);
    float total = 0, longest = 0;
    for (const Strand& strand : strands)
        total += strand.length(), longest = std::max(longest, strand.length());
    const float radius = settle_radii(strands, settings.thickness, longest);
    constexpr float most_usual_links = 20'000;
    const float usual =
        std::max({std::clamp(2 * radius, longest / 200, longest / 40), radius / 2, total / most_usual_links});

    Fabric fabric;
    fabric.size = longest, fabric.bending = settings.bending.value_or(4 * radius);
    fabric.spacing = settings.resolution ? total / float(*settings.resolution - 1) : usual;
    if (fabric.spacing < radius / 2) {
        body.refuse(fmt::format("resolution must be at most {:.0f}, or its thickness less",
                                std::floor(2 * total / radius + 1)));
    }
    std::map<WeldKey, uint32_t> knots;
    std::vector<std::vector<uint32_t>> paths;
    for (Strand& strand : strands) {
        const long fewest = Vec3f(strand.course.front()) == Vec3f(strand.course.back()) ? 3 : 1;
        strand.course = resampled(strand, std::max(std::lround(strand.length() / fabric.spacing), fewest));
        paths.push_back(add_points(strand, knots, fabric));
    }
    const size_t count = fabric.points.size();
    fabric.masses.resize(count), fabric.sails.resize(count), fabric.facets.resize(count);
    const double density = body.mass(total, rope_density * std::numbers::pi * radius * radius) / total;
    for (const std::vector<uint32_t>& path : paths) tie_links(path, settings.stretch, density, fabric);
    for (float& each : fabric.radii) each = std::max(each, radius / 4);  // A tapered end still collides.
    fabric.held = world.pinned(body, fabric.points);
    fabric.look = tube_look(strands, paths, fabric.points);
    return fabric;
}

}  // namespace halation::simulate::cloth
