#include "core/lanes.h"
#include "geometry/kernels.h"

namespace halation::HALATION_TARGET {

void evaluate_field(const FieldData& field, std::span<const Vec3f> points, FieldValue* values);

// The only symbol that the rest of the program can see of this instruction set's code.
extern "C" const GeometryKernels HALATION_TABLE{evaluate_field};

}  // namespace halation::HALATION_TARGET
