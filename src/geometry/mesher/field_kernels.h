#pragma once

#include "geometry/field/data.h"
#include "geometry/mesher/contour.h"

namespace halation {

struct MeshedField {
    FieldData data;
    float exact_within = 0;  // See field_value.
    float bias = 0;          // Added to every value.
};

// The mesher's share of GeometryKernels. A shape is known by the index of its node.
struct MesherKernels {
    void (*sample_field)(const MeshedField&, const mesher::Lattice&, const mesher::SampleWindow&);
    // Each probe's `part` is its shape.
    void (*probe_field)(const MeshedField&, std::span<const Vec3f> points, mesher::Probe*);
    void (*may_hold_surface)(const FieldData&, std::span<const Box3f> boxes, uint8_t* answers);
    void (*texture_field)(const FieldData&, std::span<const Vec3f> points, const Vec3f* normals,
                          const uint32_t* shapes, Vec2f* uvs);
};

}  // namespace halation
