#include "simulate/cloth/strands.h"

#include <algorithm>
#include <numbers>

#include "geometry/buckets.h"

namespace halation::simulate::cloth {
namespace {

// Lines are followed from each end or knot to the next, and then around any loops that are left.
std::vector<Strand> follow_lines(const Mesh& mesh) {
    const Surface surface({&mesh, 1});
    std::vector<float> radii(surface.points.size());
    for (size_t i = 0; i < mesh.widths.size(); ++i) radii[surface.point_of_vertex[i]] = mesh.widths[i] / 2;
    const Buckets<uint32_t> lines_at(radii.size(), [&](const auto& put) {
        for (uint32_t i = 0; i < surface.lines.size(); ++i)
            put(surface.lines[i][0], i), put(surface.lines[i][1], i);
    });
    std::vector<bool> is_used(surface.lines.size());
    std::vector<Strand> strands;
    const auto follow = [&](uint32_t point, uint32_t line) {
        if (is_used[line]) return;
        std::vector<Vec4f>& course = strands.emplace_back().course;
        course.emplace_back(surface.points[point], radii[point]);
        while (!is_used[line]) {
            is_used[line] = true, point ^= surface.lines[line][0] ^ surface.lines[line][1];
            course.emplace_back(surface.points[point], radii[point]);
            if (lines_at[point].size() == 2) line ^= lines_at[point][0] ^ lines_at[point][1];
        }
    };
    for (const bool from_loops : {false, true}) {
        for (uint32_t point = 0; point < lines_at.size(); ++point) {
            if ((lines_at[point].size() == 2) != from_loops) continue;
            for (const uint32_t line : lines_at[point]) follow(point, line);
        }
    }
    return strands;
}

// The vertices of halation::tube are closed rings, each with one U.
std::optional<Strand> follow_rings(const Mesh& mesh) {
    if (mesh.uv_sets.empty()) return std::nullopt;
    const std::vector<Vec2f>& uvs = mesh.uv_sets[0];
    const size_t sides = std::ranges::find(uvs, Vec2f(0, 1)) - uvs.begin();
    Strand strand{.has_round_ends = false};
    for (size_t first = 0; sides >= 3 && first + sides < uvs.size(); first += sides + 1) {
        const std::span ring = std::span(mesh.positions).subspan(first, sides);
        if (ring[0] != mesh.positions[first + sides] || uvs[first + sides] != Vec2f(uvs[first].x, 1)) break;
        Vec3d center(0);
        for (const Vec3f& place : ring) center += Vec3d(place) / double(sides);
        const auto radius = [&](const Vec3f& place) { return distance(Vec3d(place), center); };
        strand.course.emplace_back(center, radius(std::ranges::min(ring, {}, radius)));
        if (uvs[first].x == 1) return strand;
    }
    return std::nullopt;
}

// Along the principal axis, by power iteration, if the shape is slender and fills the space around that.
std::optional<Strand> follow_axis(const Surface& surface, bool is_capsule) {
    Vec3d center(0);
    for (const Vec3f& point : surface.points) center += Vec3d(point) / double(surface.points.size());
    Mat3d spread(0);
    for (const Vec3d point : surface.points) spread += outerProduct(point - center, point - center);
    const auto size = [](const Vec3d& vector) { return length(vector); };
    Vec3d axis = std::ranges::max({spread[0], spread[1], spread[2]}, {}, size);
    for (int i = 0; i < 50; ++i) axis = normalize(spread * axis);
    double low = 0, high = 0, radius = 0;
    for (const Vec3d point : surface.points) {
        low = std::min(low, dot(point - center, axis)), high = std::max(high, dot(point - center, axis));
        radius = std::max(radius, length(cross(point - center, axis)));
    }
    const double wall = 2 * std::numbers::pi * radius * (high - low);
    if (!(high - low > 6 * radius && surface.area() > wall / 2)) return std::nullopt;
    if (is_capsule) low += radius, high -= radius;
    return Strand{.course = {Vec4f(center + high * axis, radius), Vec4f(center + low * axis, radius)},
                  .has_round_ends = is_capsule,
                  .u_runs_along = false};
}

}  // namespace

float Strand::length() const {
    double sum = 0;
    for (size_t i = 1; i < course.size(); ++i) sum += distance(Vec3f(course[i - 1]), Vec3f(course[i]));
    return sum;
}

std::vector<Strand> strands_of(const Matter& body) {
    const std::optional<Field> field = body.field();
    const bool is_capsule = field && std::holds_alternative<shape::Capsule>(field->shape);
    std::vector<Strand> all;
    for (const Mesh& mesh : body.meshes()) {
        std::vector<Strand> strands = follow_lines(mesh);
        if (!mesh.triangles.empty()) {
            std::optional<Strand> strand = follow_rings(mesh);
            if (!strand) strand = follow_axis(Surface({&mesh, 1}), is_capsule);
            if (!strand)
                body.refuse("a rope must be a tube, lines, or a straight shape over 3 times as long as wide");
            strands.push_back(*std::move(strand));
        }
        for (Strand& strand : strands) {
            strand.material = mesh.material;
            if (!mesh.colors.empty()) strand.color = mesh.colors[0];
            if (strand.length() > 0) all.push_back(std::move(strand));
        }
    }
    if (all.empty()) body.refuse("a rope needs some length");
    return all;
}

}  // namespace halation::simulate::cloth
