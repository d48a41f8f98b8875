#pragma once

#include <halation/field.h>

#include "core/instruction_sets.h"
#include "geometry/field/data.h"
#include "geometry/mesher/field_kernels.h"

namespace halation {

// The entry points of the kernels of this floor.
struct GeometryKernels {
    // Fills in one value for each point.
    void (*evaluate_field)(const FieldData&, std::span<const Vec3f> points, FieldValue*);
    MesherKernels mesher;
};

}  // namespace halation
