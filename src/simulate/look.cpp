#include "simulate/look.h"

#include <halation/mesher.h>

#include <algorithm>
#include <utility>

#include "core/loops.h"
#include "geometry/object.h"
#include "geometry/weld.h"

namespace halation::simulate {
namespace {

constexpr float skin_crease_degrees = 35;

struct SkinPart {
    std::shared_ptr<const Mesh> rest;
    std::vector<Influence> influences;
    std::vector<uint32_t> fans;  // For each vertex. Those of one fan share a place and a normal.

    [[nodiscard]] Vertices vertices(std::span<const Vec3f> points) const {
        Vertices now{std::vector(rest->positions.size(), Vec3f(0))};
        const size_t each = influences.size() / std::max<size_t>(now.positions.size(), 1);
        parallel_ranges(now.positions.size(), 1024, [&](size_t begin, size_t end) {
            for (size_t i = begin; i < end; ++i) {
                for (const auto& [point, weight] : std::span(influences).subspan(i * each, each))
                    now.positions[i] += weight * points[point];
            }
        });
        std::vector sums(fans.size(), Vec3f(0));
        for (const auto& [a, b, c] : fans.empty() ? std::span<const Triangle>() : rest->triangles) {
            const Vec3f face =
                cross(now.positions[b] - now.positions[a], now.positions[c] - now.positions[a]);
            sums[fans[a]] += face, sums[fans[b]] += face, sums[fans[c]] += face;
        }
        now.normals.resize(fans.size());
        for_each_index(fans.size(), [&](size_t i) {
            const Vec3f& sum = sums[fans[i]];
            now.normals[i] = length(sum) > 0 ? normalize(sum) : Vec3f(0);
        });
        return now;
    }
};

// Splitting vertices at creases takes their influences along.
SkinPart skin_part(Mesh mesh) {
    if (mesh.normals.empty() && !mesh.flat && !mesh.triangles.empty())
        renew_normals({&mesh, 1}, skin_crease_degrees);
    SkinPart part{.influences = std::exchange(mesh.influences, {}),
                  .fans = std::vector<uint32_t>(mesh.normals.size())};
    std::vector<uint32_t> places(part.fans.size());
    weld(places, places.size(), [&](size_t i) { return weld_key(mesh.positions[i]); });
    weld(part.fans, places.size(), [&](size_t i) {
        const glm::uvec3 rough(mesh.normals[i] * 16.f + 16.5f);
        return WeldKey{places[i], rough.x << 16 | rough.y, rough.z};
    });
    part.rest = std::make_shared<Mesh>(std::move(mesh));
    return part;
}

}  // namespace

Look skin_look(std::vector<Mesh> meshes, std::vector<Influence> influences) {
    size_t vertex_count = 0;
    for (const Mesh& mesh : meshes) vertex_count += mesh.positions.size();
    std::vector<SkinPart> parts;
    auto next = influences.begin();
    for (Mesh& mesh : meshes) {
        const auto first =
            std::exchange(next, next + ptrdiff_t(mesh.positions.size() * (influences.size() / vertex_count)));
        mesh.influences.assign(first, next);
        parts.push_back(skin_part(std::move(mesh)));
    }
    return [parts = std::move(parts)](std::span<const Vec3f> points) {
        Standin standin;
        standin.meshes.resize(parts.size());
        parallel_for(parts.size(), [&](size_t i) {
            standin.meshes[i] = {parts[i].rest, std::make_shared<Vertices>(parts[i].vertices(points))};
        });
        return standin;
    };
}

Look ball_look(float radius, uint32_t material, size_t count) {
    const int segments = count <= 200 ? 48 : count <= 10'000 ? 16 : count <= 200'000 ? 8 : 4;
    Mesh ball = mesh_field({shape::Sphere{radius}}, {segments})[0];
    ball.material = material, ball.field = nullptr;
    return [mesh = std::make_shared<const Mesh>(std::move(ball))](std::span<const Vec3f> points) {
        Standin standin{{{mesh, nullptr}}, std::vector(points.size(), Mat4d(1))};
        for (size_t i = 0; i < points.size(); ++i) standin.copies[i][3] = Vec4d(points[i], 1);
        return standin;
    };
}

}  // namespace halation::simulate
