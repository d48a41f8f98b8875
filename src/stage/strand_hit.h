#pragma once

// From a ray's hit on a fibre to the point, and the normal there.
#include "stage/round_cone.h"
#include "stage/strand_data.h"
#include "stage/triangle.h"

namespace halation::HALATION_TARGET {

struct StrandTouch {
    Float3 position;
    Float3 normal, tangent;  // Of unit length. The normal faces the ray.
    Float radius;
    Float share;  // Of the way from the first row to the second.
    Int rows[2];  // The first words of the segment's vertices.
};

// `index` is Hit::triangle, and the ray's direction is of unit length.
HALATION_INLINE StrandTouch touch_strand(const StageData& stage, int stride, Int instance, Int index,
                                         const Ray& ray) {
    const auto [points, normals] = load_placement<Gather>(stage, instance);
    const Float4 segment = Gather((-1 - index) << 2)(stage.strands->segments->vertices);
    const Int first_word = bits_of(normals.x.w), a = first_word + bits_of(segment.x) * stride,
              b = first_word + bits_of(segment.y) * stride;
    const auto length2 = [](const Float4& row) { return dot(xyz(row), xyz(row)); };
    const Float scale =
        sqrt((length2(points.x) + length2(points.y) + length2(points.z)) * (1 / 3.f));  // See width_scale.
    const Float3 stored = xyz(Gather(a)(stage.vertices));
    const Float4 first = with_w(points.point(stored), segment.z * scale),
                 change = with_w(points.vector(xyz(Gather(b)(stage.vertices)) - stored),
                                 (segment.w - segment.z) * scale);
    const ConeEntry entry = enter_cone(ray, first, change);
    const Float4 ball = first + change * entry.share;
    const Float3 outwards = normalize(entry.outwards);
    const Float3 normal =
        normalize(outwards - ray.direction * max(dot(outwards, ray.direction) + 1e-4f, 0.f));
    const Float3 tangent = normalize(select(length2(change) > 0.f, xyz(change), Float3{0.f, 1.f, 0.f}));
    return {xyz(ball) + normal * ball.w, normal, tangent, ball.w, entry.share, {a, b}};
}

}  // namespace halation::HALATION_TARGET
