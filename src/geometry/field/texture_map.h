#pragma once

// Where a point of a shape lies in a texture, for meshes and rays alike. Seen from outside with +Y up, a
// picture is upright and unmirrored: (0, 0) is its top left corner.
//
//   sphere, capsule    u goes once around Y, from -Z through -X, so that the picture's middle faces +Z.
//                      v goes from top to bottom, evenly along the surface.
//   cylinder, cone     Likewise, with v over the height. Each cap is a disc that fills the picture.
//   torus              u likewise. v goes once around the tube: from its inside, over the top.
//   all the others     Each side of the shape's box shows the whole picture, and a point takes the side that
//                      it faces most. From above, u runs along +X and v along +Z; from below, v along -Z.
//                      A plane, and land except for its walls, always take the top.
//
// A rounded box counts among the others. Coordinates that go around jump from 1 to 0, and at a pole, u is
// arbitrary.
#include "geometry/field/data.h"
#include "geometry/field/numbers.h"

namespace halation::HALATION_TARGET {

template <class Number>
struct TextureSpot {
    Number u, v;
};

template <class Number>
HALATION_INLINE TextureSpot<Number> spot_on_box(const Box3f& box, const Triple<Number>& p, Float3 facing) {
    const auto across = [](const Number& x, float from, float to) {
        return (x - (from + to) / 2) * (1 / (to - from));
    };
    const Number x = across(p.x, box.min.x, box.max.x), y = across(p.y, box.min.y, box.max.y),
                 z = across(p.z, box.min.z, box.max.z);
    const Float3 most = abs(facing);
    const Mask level = most.y >= max(most.x, most.z);
    const Number on_wall =
        select(most.x > most.z, select(facing.x > 0.f, -z, z), select(facing.z > 0.f, x, -x));
    return {select(level, x, on_wall) + 0.5f, select(level, select(facing.y > 0.f, z, -z), -y) + 0.5f};
}

template <class Number>
HALATION_INLINE TextureSpot<Number> spot_on_cone(const Vec4f& size, const Triple<Number>& p, Float3 facing,
                                                 const Number& around) {
    const float slope = fabsf(size.x - size.z) / (2 * size.y);
    const Float level = facing.y / max(length(facing), 1 / huge);
    // Halfway between how level the caps are and how level the side is.
    const float side = slope / sqrtf(1 + slope * slope) * (size.x > size.z ? 1 : -1);
    const Mask top = level > (side + 1) / 2, bottom = level < (side - 1) / 2;
    const Float shrink = 0.5f / max(select(top, Float(size.z), Float(size.x)), 1 / huge);
    return {select(top || bottom, p.x * shrink + 0.5f, around),
            select(top || bottom, select(top, p.z, -p.z) * shrink, p.y * (-0.5f / size.y)) + 0.5f};
}

// `point` and `normal` are in the field's space. The normal points out of the field's solid, and only chooses
// among sides: give a triangle's corners the same one.
template <class Number>
HALATION_INLINE TextureSpot<Number> texture_spot(const FieldNode& shape, const Triple<Number>& point,
                                                 Float3 normal) {
    using Kind = FieldNode::Kind;
    const Triple<Number> p = mapped_point(shape.to_local, point);
    // A normal goes through the inverse transpose, whose rows are these cross products.
    const auto row = [&](int i) {
        return Float3{shape.to_local[i].x, shape.to_local[i].y, shape.to_local[i].z};
    };
    const Float3 x = row(0) * shape.scale, y = row(1) * shape.scale, z = row(2) * shape.scale;
    Float3 facing = Float3{dot(cross(y, z), normal), dot(cross(z, x), normal), dot(cross(x, y), normal)} *
                    ((shape.is_cutter ? -1.f : 1.f) / dot(x, cross(y, z)));

    const Vec4f& size = shape.size;
    const auto around = [&] { return atan2(p.x, p.z) * (0.5f / pi) + 0.5f; };
    switch (shape.kind) {
        case Kind::sphere:
        case Kind::capsule: {
            const Number on_axis = clamp(p.y, -size.y, size.y);
            const Number arc = atan2(length(p.x, p.z), p.y - on_axis) * size.x + size.y - on_axis;
            return {around(), arc * (1 / (pi * size.x + 2 * size.y))};
        }
        case Kind::cone: return spot_on_cone<Number>(size, p, facing, around());
        case Kind::torus: return {around(), atan2(-p.y, length(p.x, p.z) - size.x) * (0.5f / pi) + 0.5f};
        case Kind::half_space: return {p.x * (0.5f / size.x) + 0.5f, p.z * (0.5f / size.z) + 0.5f};
        case Kind::heights: facing.y = facing.y * 1e3f; break;
        default: break;
    }
    return spot_on_box(shape.block, p, facing);
}

}  // namespace halation::HALATION_TARGET
