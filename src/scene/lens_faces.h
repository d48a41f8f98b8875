#pragma once

// Exact rays through the surfaces of a lens, in millimetres. They travel along +Z.
#include "core/lane_vectors.h"

namespace halation {

// A surface as a ray meets it.
struct LensFace {
    float gap;          // From the vertex before.
    float curvature;    // Positive if its centre lies ahead.
    float index_ratio;  // Before it, over behind it.
    float radius2;      // Of its opening, squared.
    bool is_stop;
};

namespace HALATION_TARGET {

struct LensRay {
    Float3 position, direction;  // From the last vertex that it met, and of unit length.
    Float2 at_stop{0.f, 0.f};
};

// Returns the rays that get through. The form is that of Welford 1986, "Aberrations of Optical Systems",
// which stays exact as a face gets flat.
HALATION_INLINE Mask pass_faces(const LensFace* faces, int count, LensRay& ray) {
    Float3 &p = ray.position, &d = ray.direction;
    Mask clear = d.z > 0.f;
    for (int i = 0; i < count && any(clear); ++i) {
        const LensFace& face = faces[i];
        const float c = face.curvature, ratio = face.index_ratio;
        const Float to_plane = (face.gap - p.z) / d.z;
        p = {p.x + d.x * to_plane, p.y + d.y * to_plane, 0.f};
        const Float f = c * dot(p, p), g = d.z - c * dot(p, d);
        const Float cos2_in = square(g) - c * f, cos_in = sqrt(max(cos2_in, 0.f));
        p += d * (f / (g + cos_in));
        const Float3 normal{-c * p.x, -c * p.y, 1.f - c * p.z};
        const Float cos2_out = 1.f - ratio * ratio * (1.f - cos2_in);
        d = d * ratio + normal * (sqrt(max(cos2_out, 0.f)) - ratio * cos_in);
        clear = clear && min(cos2_in, cos2_out) > 0.f && normal.z > 0.f &&
                square(p.x) + square(p.y) <= face.radius2;
        if (i + 1 < count) clear = clear && d.z > 0.f;  // A fisheye's front may look backwards.
        if (face.is_stop) ray.at_stop = {p.x, p.y};
    }
    return clear;
}

}  // namespace HALATION_TARGET
}  // namespace halation
