#include "jobs/ray_queries.h"

#include <halation/transform.h>

#include <fmt/format.h>

#include "core/parallel.h"
#include "jobs/provenance.h"
#include "scene/validate.h"
#include "stage/field_hit.h"
#include "stage/strand_hit.h"

namespace halation {
namespace {

constexpr size_t rays_per_task = 1024;

// Also of directions whose squares would overflow or vanish.
Vec3d unit(const Vec3d& v) { return normalize(v / std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)})); }

// The tracer works in floats, so the triangle that it found is met again in doubles (Moller and Trumbore
// 1997).
RayHit refine(const Provenance& provenance, const Hit& hit, const Vec3d& origin, const Vec3d& direction,
              double rough_distance) {
    const Provenance::Place place = provenance.place_of(hit.instance, hit.triangle, {});
    const Mat4d& to_world = place.instance->to_world;
    const auto stored = [&](int corner) { return Vec3d(place.mesh->positions[place.vertices[corner]]); };
    const Vec3d first = transform_vector(to_world, stored(1) - stored(0)),
                second = transform_vector(to_world, stored(2) - stored(0));
    const Vec3d offset = origin - transform_point(to_world, stored(0)), area = cross(first, second),
                moment = cross(offset, direction);
    const Vec3d solved =
        Vec3d(dot(moment, second), -dot(moment, first), dot(offset, area)) / -dot(direction, area);
    const Vec3d found = is_finite(solved) ? max(solved, 0.0) : Vec3d(0, 0, rough_distance);
    const double handedness = determinant(Mat3d(to_world)) < 0 ? -1 : 1;
    return {found.z,
            provenance.ids[hit.instance],
            place.triangle,
            origin + direction * found.z,
            area == Vec3d(0) ? -direction : unit(area) * handedness,
            min(Vec2d(found), 1.0)};
}

Vec3f curved_normal(const Stage& stage, const Hit& hit, const Vec3f& origin, const Vec3f& direction) {
    if (const StageMaterial& material = stage.materials.materials[stage.instances[hit.instance].material];
        material.on_strands) {
        const auto [x, y, z] =
            scalar::touch_strand(stage.data(), material.layout.stride, hit.instance, hit.triangle,
                                 {scalar::splat(origin), scalar::splat(direction)})
                .normal;
        return {x, y, z};
    }
    const FieldData& field = stage.fields.data[stage.fields.placements[hit.instance].field];
    const scalar::Float3 normal =
        touch_field(field, field.nodes[hit.shape()], scalar::FieldFrame(stage.data(), hit.instance),
                    {scalar::splat(origin), scalar::splat(direction)}, hit.distance, hit.front != 0)
            .normal;
    return {normal.x, normal.y, normal.z};
}

}  // namespace

std::vector<RayHit> cast_rays(const Scene& scene, StagedScene& staged, std::span<const Vec3d> origins,
                              std::span<const Vec3d> directions) {
    if (origins.size() != directions.size())
        throw std::invalid_argument(
            fmt::format("there are {} origins, but {} directions", origins.size(), directions.size()));
    for (size_t i = 0; i < origins.size(); ++i) {
        if (!is_finite(origins[i])) throw std::invalid_argument(fmt::format("origins[{}] is not finite", i));
        if (!is_finite(directions[i]) || directions[i] == Vec3d(0))
            throw std::invalid_argument(fmt::format("directions[{}] is zero or not finite", i));
    }
    staged.check(scene);
    staged.update(scene, {.rays = origins.size() + 1});
    Stage& stage = staged.stage;
    erase_strokes(stage);
    std::vector<RayHit> found(origins.size());
    if (stage.instances.empty()) return found;

    const Tracer& tracer = staged.tracer(fastest<Kernels>(), RenderOptions().accel);
    const Provenance provenance(scene, staged.pose, stage, staged.details);
    const double size = length(stage.bounds.size());
    parallel_ranges(found.size(), rays_per_task, [&](size_t begin, size_t end) {
        std::array<Vec4f, rays_per_task> starts, ways;
        std::array<double, rays_per_task> skipped;
        std::array<Hit, rays_per_task> hits;
        for (size_t i = begin; i < end; ++i) {
            // From far away, a float could not aim at the scene.
            const Vec3d way = unit(directions[i]);
            const double skip = skipped[i - begin] =
                std::max(dot(stage.bounds.center() - origins[i], way) - size, 0.0);
            const Vec3d start = origins[i] - stage.origin + way * skip;
            const bool is_near = length(start) <= 4 * size;
            starts[i - begin] = {is_near ? start : Vec3d(0), 0},
                       ways[i - begin] = {way, is_near ? INFINITY : -1};
        }
        tracer.closest({starts.data(), ways.data(), end - begin}, false, hits.data());
        for (size_t i = begin; i < end; ++i) {
            const Hit& hit = hits[i - begin];
            if (hit.instance == Hit::nothing) continue;
            const Vec3d way = unit(directions[i]);
            const double distance = skipped[i - begin] + hit.distance;
            found[i] = hit.triangle >= 0
                           ? refine(provenance, hit, origins[i], way, distance)
                           : RayHit{distance, provenance.ids[hit.instance], -1, origins[i] + way * distance,
                                    curved_normal(stage, hit, starts[i - begin], ways[i - begin])};
        }
    });
    return found;
}

}  // namespace halation
