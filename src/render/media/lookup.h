#pragma once

// Where rays meet media, and what is there.
#include <span>

#include "stage/media/data.h"
#include "stage/rays.h"

namespace halation::HALATION_TARGET {

inline std::span<const StageMedium> volumes_of(const StageMedia& media) {
    return {media.volumes, size_t(media.count)};
}

HALATION_INLINE Affine affine_of(const Vec4f (&rows)[3]) {
    const auto row = [&](int i) { return Float4{rows[i].x, rows[i].y, rows[i].z, rows[i].w}; };
    return {row(0), row(1), row(2)};
}

// exp(-depth): Beer and Lambert's law.
HALATION_INLINE Float3 transmittance(Float3 depth) {
    return each(depth, [](Float x) { return power_of_two(x * -1.44269504f); });
}

// A ray's way through a medium's cube or ball.
struct Chord {
    Ray ray;  // In the unit cube. Distances along it are still the stage's.
    Float entry, exit;

    [[nodiscard]] HALATION_INLINE Mask exists() const { return entry < exit; }
    [[nodiscard]] HALATION_INLINE Float3 at(Float distance) const {
        return ray.origin + ray.direction * distance;
    }
};

// A ray along a slab is tilted a little, since 0 times infinity would be NaN.
HALATION_INLINE Float3 slab_inverse(Float3 direction) {
    return each(direction, [](Float x) { return 1.f / select(abs(x) < 1e-25f, Float(1e-25f), x); });
}

HALATION_INLINE Chord chord_of(const StageMedium& volume, const Ray& ray, Float near, Float far) {
    const Affine to_unit = affine_of(volume.to_unit);
    const Ray local{to_unit.point(ray.origin), to_unit.vector(ray.direction)};
    const Float3 to_middle = splat(0.5f) - local.origin;
    if (volume.is_ball) {
        const Float per_length2 = 1.f / dot(local.direction, local.direction),
                    nearest = dot(to_middle, local.direction) * per_length2;
        const Float3 miss = to_middle - local.direction * nearest;
        const Float half = sqrt(max(0.25f - dot(miss, miss), 0.f) * per_length2);
        return {local, max(nearest - half, near), min(nearest + half, far)};
    }
    const Float3 inverse = slab_inverse(local.direction), middle = to_middle * inverse,
                 half = each(inverse, [](Float x) { return 0.5f * abs(x); });
    return {local, max(largest(middle - half), near), min(smallest(middle + half), far)};
}

HALATION_INLINE Float3 clamped_cell(Float3 cell, const glm::ivec3& size) {
    return {clamp(cell.x, 0.f, float(size.x - 1)), clamp(cell.y, 0.f, float(size.y - 1)),
            clamp(cell.z, 0.f, float(size.z - 1))};
}

// A point among a lattice's nodes.
struct LatticePoint {
    Int node;      // The lowest of the eight around it.
    Int deeper;    // What to add for the next slice.
    Float3 blend;  // Towards the highest.

    // The nodes lie at whole coordinates.
    HALATION_INLINE LatticePoint(Float3 position, const glm::ivec3& size) {
        position = clamped_cell(position, size);
        const Float3 low = each(position, [](Float x) { return floor(x); });
        node = to_int(low.z * float(size.y) + low.y) * size.x + to_int(low.x);
        deeper = select(low.z < float(size.z - 1), Int(size.x * size.y), Int(0));
        blend = position - low;
    }
};

HALATION_INLINE Float grid_at(const StageGrid& grid, Float3 point, int channel = 0) {
    if (!grid.pairs) return 1.f;
    const LatticePoint at(point * splat(Vec3f(grid.size)) - splat(0.5f), grid.size);
    const float* pairs = grid.pairs + size_t{2} * channel * grid.size.x * grid.size.y * grid.size.z;
    const Float4 front = Gather(at.node << 1)(pairs), back = Gather((at.node + at.deeper) << 1)(pairs);
    const Float4 slice = front + (back - front) * at.blend.z;
    return mix(mix(slice.x, slice.y, at.blend.y), mix(slice.z, slice.w, at.blend.y), at.blend.x);
}

// The words of a MediumBlock, from its whole coordinates.
HALATION_INLINE Float4 block_at(const StageMedium& volume, Float3 block) {
    const Vec3f counts = volume.block_counts;
    block = clamped_cell(block, volume.block_counts);
    return Gather(to_index((block.z * counts.y + block.y) * counts.x + block.x) << 2)(&volume.blocks->low);
}

HALATION_INLINE Float4 block_around(const StageMedium& volume, Float3 point) {
    return block_at(volume,
                    each(point * splat(Vec3f(volume.block_counts)), [](Float x) { return floor(x); }));
}

// 1 where a `wanted` point of this block is in the medium's mesh, and else 0.
HALATION_INLINE Float presence_in(const StageMedium& volume, const Float4& block, Float3 point, Mask wanted) {
    const Mask unsure = wanted && block.w > 0.f;
    if (!any(unsure)) return block.z;
    alignas(Float) Vec4f points[lane_count];
    alignas(Float) float inside[lane_count];
    store_interleaved(with_w(each(point, [](Float x) { return saturate(x); }), 0.f), &points[0].x);
    store(block.z, inside);
    for_each_lane(unsure, [&](int lane) { inside[lane] = volume.interior.holds(points[lane]) ? 1 : 0; });
    return load(inside);
}

// The same, for any point of a chord.
HALATION_INLINE Float presence_at(const StageMedium& volume, Float3 point, Mask wanted) {
    if (!volume.interior.corners) return 1.f;
    return presence_in(volume, block_around(volume, point), point, wanted);
}

// What multiplies the density at the `wanted` points of a chord; 0 at the others.
HALATION_LOOP Float amount_at(const StageMedium& volume, Float3 point, Mask wanted) {
    return select(wanted, grid_at(volume.grid, point) * presence_at(volume, point, wanted), Float(0.f));
}

// Likewise the nits that a unit of length adds.
HALATION_LOOP Float3 emission_at(const StageMedium& volume, Float3 point, Mask wanted) {
    const StageGrid& grid = volume.emission_grid;
    Float3 value = splat(grid_at(grid, point));
    if (grid.channels == 3 && any(wanted))
        value.y = grid_at(grid, point, 1), value.z = grid_at(grid, point, 2);
    return value * splat(volume.emission) * select(wanted, presence_at(volume, point, wanted), Float(0.f));
}

}  // namespace halation::HALATION_TARGET
