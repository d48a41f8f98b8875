#pragma once

// From a hit to the values of its triangle's vertices at that point.
#include "stage/data.h"
#include "stage/rays.h"

namespace halation::HALATION_TARGET {

// A value that varies linearly over a triangle: at its first corner, and from there to the other two.
template <class Value>
struct Varying {
    Value first, to_second, to_third;

    HALATION_INLINE void set(const Value& a, const Value& b, const Value& c) {
        first = a;
        to_second = b - a;
        to_third = c - a;
    }
    [[nodiscard]] HALATION_INLINE Value change(Float2 step) const {
        return to_second * step.x + to_third * step.y;
    }
    [[nodiscard]] HALATION_INLINE Value at(Float2 point) const {
        return first + to_second * point.x + to_third * point.y;
    }
};

// A triangle where its instance puts it. Only what its material uses is filled in.
struct PlacedTriangle {
    Varying<Float3> position, normal;
    Float3 face_normal;                    // Of unit length, on the front.
    Float3 towards_second, towards_third;  // The gradients of the two barycentric coordinates.
    Float handedness;
    Int instance;
    Varying<Float4> tangent, color;
    Varying<Float2> uv[max_uv_slots];
};

struct Placement {
    Affine points, normals;  // The fourth column of `normals` holds StageInstance's other words.
};

template <class Fetch>
HALATION_INLINE Placement load_placement(const StageData& stage, Int instance) {
    const Fetch fetch(instance * int(sizeof(StageInstance) / sizeof(float)));
    const auto* words = reinterpret_cast<const float*>(stage.instances);
    return {{fetch(words), fetch(words + 4), fetch(words + 8)},
            {fetch(words + 12), fetch(words + 16), fetch(words + 20)}};
}

// Where the rows of a triangle's vertices are. Each Fetch is Gather, or Broadcast if all lanes agree.
template <class Fetch>
struct Corners {
    Fetch a, b, c;

    HALATION_INLINE void aim(const StageData& stage, const StageMaterial& material, Int instance, Int index) {
        const Int first_word = bits_of(look_up(reinterpret_cast<const float*>(stage.instances) + 12,
                                               instance * int(sizeof(StageInstance) / sizeof(float)))
                                           .w);
        const Float4 numbers = Fetch(index * 3)(stage.triangles);
        a.aim(first_word + bits_of(numbers.x) * material.layout.stride);
        b.aim(first_word + bits_of(numbers.y) * material.layout.stride);
        c.aim(first_word + bits_of(numbers.z) * material.layout.stride);
    }
};

template <class InstanceFetch, class Fetch>
HALATION_LOOP void fetch_triangle(const StageData& stage, const StageMaterial& material, Int instance,
                                  const Corners<Fetch>& corners, PlacedTriangle& __restrict triangle) {
    const auto& [a, b, c] = corners;
    const VertexLayout& layout = material.layout;
    const float* rows = stage.vertices;

    // Edges are taken before the transform, which would round away a small triangle's shape.
    Varying<Float4> position_u, normal_v;
    position_u.set(a(rows), b(rows), c(rows));
    normal_v.set(a(rows + 4), b(rows + 4), c(rows + 4));
    const Placement placement = load_placement<InstanceFetch>(stage, instance);
    const Affine &points = placement.points, &normals = placement.normals;
    const Float3 edge1 = points.vector(xyz(position_u.to_second)),
                 edge2 = points.vector(xyz(position_u.to_third));
    triangle.position = {points.point(xyz(position_u.first)), edge1, edge2};
    triangle.normal = {normals.vector(xyz(normal_v.first)), normals.vector(xyz(normal_v.to_second)),
                       normals.vector(xyz(normal_v.to_third))};
    triangle.handedness = normals.y.w, triangle.instance = instance;

    const Float3 area = cross(edge1, edge2);
    const Float inverse_area = rsqrt(max(dot(area, area), 1e-37f));
    const Float3 unit = area * inverse_area;
    triangle.face_normal = unit * triangle.handedness;
    triangle.towards_second = cross(edge2, unit) * inverse_area;
    triangle.towards_third = cross(unit, edge1) * inverse_area;

    if (material.uv_slot_count > 0) {
        triangle.uv[0] = {{position_u.first.w, normal_v.first.w},
                          {position_u.to_second.w, normal_v.to_second.w},
                          {position_u.to_third.w, normal_v.to_third.w}};
    }
    for (int slot = 1; slot < material.uv_slot_count; ++slot) {
        const auto pair = [&](const Fetch& vertex) {
            const Float4 words = vertex(rows + layout.more_uvs + 2 * (slot - 1));
            return Float2{words.x, words.y};
        };
        triangle.uv[slot].set(pair(a), pair(b), pair(c));
    }
    if (layout.color)
        triangle.color.set(a(rows + layout.color), b(rows + layout.color), c(rows + layout.color));
    if (layout.tangent) {
        const auto place = [&](const Float4& tangent) {
            const Float3 along = points.vector(xyz(tangent));
            return Float4{along.x, along.y, along.z, tangent.w * triangle.handedness};
        };
        triangle.tangent.set(place(a(rows + layout.tangent)), place(b(rows + layout.tangent)),
                             place(c(rows + layout.tangent)));
    }
}

// Reads triangles in two steps. The second waits for the first's loads, so a batch takes each for all its
// vectors in turn. Neighbouring pixels often show one triangle, or at least one instance, which is read once.
class TriangleReader {
public:
    HALATION_INLINE void aim(const StageData& stage, const StageMaterial& material, Int instance, Int index) {
        one_instance_ = same_in_all_lanes(instance);
        one_triangle_ = one_instance_ && same_in_all_lanes(index);
        one_triangle_ ? shared_.aim(stage, material, instance, index)
                      : own_.aim(stage, material, instance, index);
    }

    HALATION_INLINE void read(const StageData& stage, const StageMaterial& material, Int instance,
                              PlacedTriangle& triangle) const {
        if (one_triangle_) {
            fetch_triangle<Broadcast>(stage, material, instance, shared_, triangle);
        } else if (one_instance_) {
            fetch_triangle<Broadcast>(stage, material, instance, own_, triangle);
        } else {
            fetch_triangle<Gather>(stage, material, instance, own_, triangle);
        }
    }

private:
    Corners<Gather> own_;
    Corners<Broadcast> shared_;
    bool one_instance_, one_triangle_;
};

HALATION_LOOP void load_triangle(const StageData& stage, const StageMaterial& material, Int instance,
                                 Int index, PlacedTriangle& triangle) {
    TriangleReader reader;
    reader.aim(stage, material, instance, index);
    reader.read(stage, material, instance, triangle);
}

// Where a ray meets a triangle's plane.
struct Meeting {
    Float2 point;         // Barycentric: the weights of the second and third corners.
    Float distance;       // In lengths of the ray's direction.
    Float inverse_slope;  // 1 / (direction . face normal): negative on the front.
};

// Meeting the ray in space, rather than interpolating on the screen, makes perspective correct by itself.
HALATION_INLINE Meeting meet(const PlacedTriangle& triangle, const Ray& ray) {
    const Float3 from_corner = ray.origin - triangle.position.first;
    const Float inverse_slope = 1.f / dot(ray.direction, triangle.face_normal);
    const Float distance = -dot(from_corner, triangle.face_normal) * inverse_slope;
    const Float3 offset = from_corner + ray.direction * distance;
    // Rounding can put the point outside, and for a triangle seen edge-on, far outside.
    const Float second = saturate(dot(offset, triangle.towards_second));
    const Float third = clamp(dot(offset, triangle.towards_third), 0.f, 1.f - second);
    return {{second, third}, distance, inverse_slope};
}

// How the barycentric coordinates change when the ray changes by `step`.
HALATION_INLINE Float2 meeting_change(const PlacedTriangle& triangle, const Ray& ray, const Meeting& meeting,
                                      const Ray& step) {
    const Float3 across = step.origin + step.direction * meeting.distance;
    const Float3 in_plane =
        across - ray.direction * (dot(across, triangle.face_normal) * meeting.inverse_slope);
    return {dot(in_plane, triangle.towards_second), dot(in_plane, triangle.towards_third)};
}

// Texture coordinates, and how they change from one pixel to the next.
struct TexturePoint {
    Float2 uv, dx, dy;
};

HALATION_INLINE void find_texture_points(const PlacedTriangle& triangle, const PixelRay& pixel,
                                         const Meeting& meeting, int slot_count, TexturePoint* points) {
    if (slot_count == 0) return;
    const Float2 dx = meeting_change(triangle, pixel.ray, meeting, pixel.dx);
    const Float2 dy = meeting_change(triangle, pixel.ray, meeting, pixel.dy);
    for (int slot = 0; slot < slot_count; ++slot) {
        const Varying<Float2>& uv = triangle.uv[slot];
        points[slot] = {uv.at(meeting.point), uv.change(dx), uv.change(dy)};
    }
}

}  // namespace halation::HALATION_TARGET
