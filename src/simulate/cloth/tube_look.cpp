#include <map>
#include <numbers>
#include <utility>

#include "simulate/cloth/net.h"
#include "simulate/cloth/strands.h"

namespace halation::simulate::cloth {
namespace {

struct Ring {
    uint32_t before, point, after;
    Vec2f outline, normal;  // Away from the axis, and along it.
    // At a strand's start: its direction as it lay at first. Otherwise 0.
    Vec3f first_heading{0};
};

// Turns `side` as little as takes `from` to `to`, so that the tube does not twist.
Vec3f carried(const Vec3f& side, const Vec3f& from, const Vec3f& to) {
    const Vec3f turned = side - (from + to) * dot(side, to) / std::max(1 + dot(from, to), 1e-6f);
    return unit_or(turned - to * dot(turned, to), square_to(to));
}

// All the strands of one material.
struct Tubes {
    std::vector<Ring> rings;
    std::vector<Vec2f> circle;
    std::shared_ptr<Mesh> rest = std::make_shared<Mesh>();

    [[nodiscard]] Vertices vertices(std::span<const Vec3f> points) const {
        Vertices now;
        Vec3f heading(0), side(0);
        for (const Ring& ring : rings) {
            if (ring.first_heading != Vec3f(0)) heading = ring.first_heading, side = square_to(heading);
            const Vec3f next = unit_or(points[ring.after] - points[ring.before], heading);
            side = carried(side, heading, next), heading = next;
            for (const Vec2f& spoke : circle) {
                const Vec3f out = spoke.x * side + spoke.y * cross(heading, side);
                now.positions.push_back(points[ring.point] + ring.outline.x * out + ring.outline.y * heading);
                now.normals.push_back(ring.normal.x * out + ring.normal.y * heading);
            }
        }
        return now;
    }

    void add_ring(const Ring& ring, const Strand& strand, float along) {
        for (uint32_t i = 0; i < circle.size(); ++i) {
            const float around = float(i) / float(circle.size() - 1);
            const uint32_t vertex = rest->uv_sets[0].size(), behind = vertex - circle.size();
            rest->uv_sets[0].push_back(strand.u_runs_along ? Vec2f(along, around) : Vec2f(1 - around, along));
            rest->colors.push_back(strand.color.value_or(Vec4f(1)));
            if (i == 0 || ring.first_heading != Vec3f(0)) continue;
            rest->triangles.push_back({behind - 1, behind, vertex});
            rest->triangles.push_back({behind - 1, vertex, vertex - 1});
        }
        rings.push_back(ring);
    }

    void add_strand(const Strand& strand, std::span<const uint32_t> path, std::span<const Vec3f> points) {
        const size_t last = path.size() - 1;
        Vec3f first_heading = unit_or(points[path[1]] - points[path[0]], {1, 0, 0});
        const auto add = [&](size_t i, Vec2f outline, Vec2f normal) {
            add_ring({path[i - (i > 0)], path[i], path[i + (i < last)], outline * strand.course[i].w, normal,
                      std::exchange(first_heading, Vec3f(0))},
                     strand, float(i) / float(last));
        };
        // `step` goes from the tip to the rim.
        const int cap_steps = strand.has_round_ends ? 3 : 2;
        const auto add_cap = [&](size_t i, int step, float outwards) {
            const float angle = std::numbers::pi_v<float> / 2 * float(step) / float(cap_steps);
            const Vec2f round(std::sin(angle), outwards * std::cos(angle));
            strand.has_round_ends ? add(i, round, round) : add(i, {step, 0}, {0, outwards});
        };
        for (int step = 0; step < cap_steps; ++step) add_cap(0, step, -1);
        for (size_t i = 0; i <= last; ++i) add(i, {1, 0}, {1, 0});
        for (int step = cap_steps; step-- > 0;) add_cap(last, step, 1);
    }
};

}  // namespace

Look tube_look(std::span<const Strand> strands, std::span<const std::vector<uint32_t>> paths,
               std::span<const Vec3f> points) {
    const int sides = points.size() < 5000 ? 16 : 5;
    std::vector<Vec2f> circle;
    for (int i = 0; i <= sides; ++i) {
        const double angle = 2 * std::numbers::pi * (i % sides) / sides;
        circle.emplace_back(std::cos(angle), std::sin(angle));
    }
    std::map<uint32_t, Tubes> parts;
    for (size_t i = 0; i < strands.size(); ++i) {
        Tubes& tubes = parts[strands[i].material];
        tubes.circle = circle, tubes.rest->material = strands[i].material, tubes.rest->uv_sets.resize(1);
        tubes.add_strand(strands[i], paths[i], points);
    }
    for (auto& [material, tubes] : parts) {
        Vertices first = tubes.vertices(points);
        tubes.rest->positions = std::move(first.positions), tubes.rest->normals = std::move(first.normals);
        if (std::ranges::none_of(strands, [](const Strand& strand) { return strand.color.has_value(); }))
            tubes.rest->colors.clear();
    }
    return [parts = std::move(parts)](std::span<const Vec3f> now) {
        Standin standin;
        for (const auto& [material, tubes] : parts)
            standin.meshes.push_back({tubes.rest, std::make_shared<Vertices>(tubes.vertices(now))});
        return standin;
    };
}

}  // namespace halation::simulate::cloth
