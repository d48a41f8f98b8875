#include "render/field_triangle.h"

#include "geometry/field/texture_map.h"
#include "shade/surface.h"
#include "stage/field_hit.h"

namespace halation::HALATION_TARGET {

// What each lane has found, before it is made a triangle.
struct Tangency {
    FieldTouch touch;
    Float3 shading_normal;
    TextureSpot<Sloped> spot;  // Its slopes are in the field's space.
};

HALATION_CALLED void find_tangency(const FieldData& field, const FieldNode& shape, const FieldFrame& frame,
                                   const Ray& ray, Float distance, Mask front, bool needs_spot, Mask lanes,
                                   Tangency& all) {
    const FieldTouch touch = touch_field(field, shape, frame, ray, distance, front);
    all.touch.position = select(lanes, touch.position, all.touch.position);
    all.touch.normal = select(lanes, touch.normal, all.touch.normal);
    all.shading_normal =
        select(lanes, shading_normal(field, shape, frame, ray, front, touch), all.shading_normal);
    all.touch.slack = select(lanes, touch.slack, all.touch.slack);
    if (!needs_spot) return;
    const auto [u, v] = texture_spot(shape, as_variables(frame.point(touch.position)), touch.field_normal);
    all.spot = {select(lanes, u, all.spot.u), select(lanes, v, all.spot.v)};
}

HALATION_SHARED Float load_field_triangle(const StageData& stage, const StageMaterial& material, Mask lanes,
                                          Int instance, Int index, const Ray& ray, Float distance,
                                          bool needs_uv, PlacedTriangle& triangle) {
    const FieldFrame frame(stage, instance);
    const Int field = bits_of(
        look_up(&stage.field_placements->field, instance * int(sizeof(FieldPlacement) / sizeof(float))).x);
    const Int code = -1 - index;  // See Hit::on_field.
    Tangency found{{ray.origin, -ray.direction, splat(0.f), 1.f}, -ray.direction, {0.f, 0.f}};
    for_each_value(field, lanes, [&](int32_t one_field, Mask on_field) {
        const FieldData& data = stage.fields[one_field];
        for_each_value(code >> 1, on_field, [&](int32_t shape, Mask on_shape) {
            find_tangency(data, data.nodes[shape], frame, ray, distance, (code & 1) == 1, needs_uv, on_shape,
                          found);
        });
    });

    const Float3 normal = found.touch.normal;
    const Float3 aside = select(abs(normal.y) < 0.7f, Float3{0.f, 1.f, 0.f}, Float3{1.f, 0.f, 0.f});
    const Float3 first = normalize(cross(aside, normal)), second = cross(normal, first);
    const Float side = 8.f * found.touch.slack;
    const Float2 middle{1 / 3.f, 1 / 3.f};
    triangle.position = {found.touch.position, first * side, second * side};
    triangle.position.first = triangle.position.at(middle * -1.f);
    triangle.normal = {found.shading_normal, splat(0.f), splat(0.f)};
    triangle.face_normal = normal, triangle.handedness = 1.f, triangle.instance = instance;
    triangle.towards_second = first * (1.f / side), triangle.towards_third = second * (1.f / side);
    if (!needs_uv) return found.touch.slack;

    const auto change = [&](Float3 edge) {
        const Float3 step = frame.vector(edge);
        return Float2{dot(gradient_of(found.spot.u), step), dot(gradient_of(found.spot.v), step)};
    };
    Varying<Float2>& uv = triangle.uv[0];
    uv = {{found.spot.u.value, found.spot.v.value},
          change(triangle.position.to_second),
          change(triangle.position.to_third)};
    uv.first = uv.at(middle * -1.f);
    if (material.layout.tangent) {
        const Float4 none = with_w(splat(0.f), 0.f);
        triangle.tangent = {tangent_from_uvs(triangle, material.tangent_map), none, none};
    }
    return found.touch.slack;
}

}  // namespace halation::HALATION_TARGET
