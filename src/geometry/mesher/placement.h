#pragma once

#include <algorithm>

#include "geometry/mesher/crossings.h"

namespace halation::mesher {

// Of a sum of normals. If they cancel, it is zero.
[[nodiscard]] inline Vec3f direction_of(const Vec3f& normals) {
    const float squared = dot(normals, normals);
    return normals * (squared > 1e-6f ? 1 / std::sqrt(squared) : 0);
}

// Sums over the crossings of a patch, which give its vertex if they all lie on one smooth side of one part.
class SmoothPatch {
public:
    explicit SmoothPatch(const Crossing& first) : first_(first), normals_(first.normal) {}

    void add(const Crossing& crossing) {
        const Vec3f offset = crossing.position - first_.position;
        offsets_ += offset;
        normals_ += crossing.normal;
        heights_ += dot(crossing.normal, offset);
        ++count_;
        is_smooth_ &= crossing.part == first_.part;
        is_smooth_ &= dot(crossing.normal, first_.normal) > std::max(crossing.crease, first_.crease);
    }

    [[nodiscard]] bool is_smooth() const { return is_smooth_; }
    [[nodiscard]] uint32_t part() const { return first_.part; }
    [[nodiscard]] Vec3f normal() const { return direction_of(normals_); }

    // The middle of the crossings, raised to the average height of their tangent planes. On a curve that is a
    // little beyond the surface, which makes up for the volume that flat triangles cut off.
    [[nodiscard]] Vec3f position() const {
        const float share = 1 / count_;
        const Vec3f middle = offsets_ * share;
        return first_.position + middle + normal() * ((heights_ - dot(normals_, middle)) * share);
    }

private:
    const Crossing& first_;
    Vec3f offsets_{0}, normals_;
    float heights_ = 0, count_ = 1;
    bool is_smooth_ = true;
};

// Any other patch, known by its crossings.
using Patch = std::span<const Crossing* const>;

// Its vertex, where creases divide it into smooth sides, or borders into parts.
struct PatchVertex {
    Vec3f position;
    int side_count = 0;
    std::array<Vec3f, 12> normals;    // For each side.
    std::array<uint8_t, 12> side_of;  // For each crossing.
};

// The vertex may lie a little outside `cell`: a crease need not enter each cell that its sides do.
[[nodiscard]] PatchVertex place_vertex(const SurfaceSource& source, Patch patch, const Box3f& cell);

}  // namespace halation::mesher
