#pragma once

// From a ray's hit on a field to the exact point, and the normal there.
#include "geometry/field/evaluate.h"
#include "stage/rays.h"

namespace halation::HALATION_TARGET {

// A FieldPlacement in each lane.
struct FieldFrame {
    Affine rows;

    HALATION_INLINE FieldFrame(const StageData& stage, Int instance) {
        const Int word = instance * int(sizeof(FieldPlacement) / sizeof(float));
        const float* words = &stage.field_placements->to_field[0].x;
        rows = {look_up(words, word), look_up(words + 4, word), look_up(words + 8, word)};
    }

    [[nodiscard]] HALATION_INLINE Float3 vector(Float3 v) const { return rows.vector(v); }
    [[nodiscard]] HALATION_INLINE Float3 point(Float3 p) const {
        return vector(p - Float3{rows.x.w, rows.y.w, rows.z.w});
    }
    // From the field's space back to the stage.
    [[nodiscard]] HALATION_INLINE Float3 gradient(Float3 g) const {
        return xyz(rows.x) * g.x + xyz(rows.y) * g.y + xyz(rows.z) * g.z;
    }
};

struct FieldTouch {
    Float3 position;
    Float3 normal;        // Of unit length, out of the solid.
    Float3 field_normal;  // The same in the field's space, of any length.
    Float slack;          // A ray that starts this far off the surface is surely on that side of it.
};

// Where a formula jumps across zero, as at a pole, the solid has a wall that the gradient knows nothing of.
HALATION_INLINE Float3 across_wall(const FieldData& field, int node, Float3 point, Float step) {
    Float3 across = splat(0.f);
    for (int i = 0; i < 6; ++i) {
        const Float sign = i < 3 ? 1.f : -1.f;
        const Float3 way = Float3{float(i % 3 == 0), float(i % 3 == 1), float(i % 3 == 2)} * sign;
        across += select(field_value(field, point + way * step, 0, node).value < 0.f, splat(0.f), way);
    }
    return across;
}

// At a silhouette or on a fractal, a normal may disagree with the way that the ray crossed.
HALATION_INLINE Float3 agreeing_with(const Ray& ray, Mask front, Float3 normal) {
    const Float3 against = ray.direction * select(front, Float(-1.f), Float(1.f));
    return normalize(normal + against * max(1e-3f - dot(normal, against), 0.f));
}

// `front` and `shape` are the hit's, and the ray's direction is of unit length.
HALATION_INLINE FieldTouch touch_field(const FieldData& field, const FieldNode& shape,
                                       const FieldFrame& frame, const Ray& ray, Float distance, Mask front) {
    const FieldNode& surface = field.nodes[shape.surface];
    const Float3 rough = ray.origin + ray.direction * distance, point = frame.point(rough);
    const Sloped value = field_slope(field, point, 0, shape.surface).value;
    const Float3 slope = gradient_of(value);
    const Float steepness = length(slope), off = value.value / steepness;

    const Float rounding =
        4e-6f * (distance + largest(abs(ray.origin))) * length(frame.vector(ray.direction));
    const Float tolerance = rounding + 4 * field.hop;
    const Mask is_smooth = abs(off) <= tolerance && steepness < huge;
    Float3 outwards = select(steepness > 0.f && steepness < huge, slope * (1.f / steepness), splat(0.f));
    if (surface.needs_ranges && !all(is_smooth))
        outwards =
            select(is_smooth, outwards, normalize(across_wall(field, shape.surface, point, tolerance)));
    const Float3 in_stage = frame.gradient(outwards);
    const Float shrink = rsqrt(max(dot(in_stage, in_stage), 1e-30f));  // Of lengths along the normal.
    const Float side = surface.is_cutter ? -1.f : 1.f;

    // One step of Newton's method undoes the rounding of a long ray.
    FieldTouch touch{rough - in_stage * (square(shrink) * select(is_smooth, off, Float(0.f))),
                     in_stage * (shrink * side), outwards * side,
                     (surface.is_distance ? 0.5f : 4.f) * field.hop * shrink};
    touch.normal = agreeing_with(ray, front, touch.normal);
    return touch;
}

// The touch's own normal, except on top of land.
HALATION_INLINE Float3 shading_normal(const FieldData& field, const FieldNode& shape, const FieldFrame& frame,
                                      const Ray& ray, Mask front, const FieldTouch& touch) {
    const FieldNode& land = field.nodes[shape.surface];
    if (land.kind != FieldNode::Kind::heights) return touch.normal;
    const Float3 p = mapped_point(land.to_local, frame.point(touch.position));
    const Mask on_top = p.y - height_at(field, land, p.x, p.z) > block_distance(land.block, as_triple(p));
    const Float3 up = frame.gradient(mapped_gradient(land.to_local, smooth_land_normal(field, land, p)));
    return select(on_top, agreeing_with(ray, front, normalize(land.is_cutter ? -up : up)), touch.normal);
}

}  // namespace halation::HALATION_TARGET
