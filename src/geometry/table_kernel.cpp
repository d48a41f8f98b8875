#include "core/lanes.h"
#include "geometry/kernels.h"

namespace halation::HALATION_TARGET {

void evaluate_field(const FieldData& field, std::span<const Vec3f> points, FieldValue* values);
void sample_field(const MeshedField&, const mesher::Lattice&, const mesher::SampleWindow&);
void probe_field(const MeshedField&, std::span<const Vec3f> points, mesher::Probe* probes);
void may_hold_surface(const FieldData&, std::span<const Box3f> boxes, uint8_t* answers);
void texture_field(const FieldData&, std::span<const Vec3f> points, const Vec3f* normals,
                   const uint32_t* shapes, Vec2f* uvs);

// The only symbol that the rest of the program can see of this instruction set's code.
extern "C" const GeometryKernels HALATION_TABLE{evaluate_field,
                                                {sample_field, probe_field, may_hold_surface, texture_field}};

}  // namespace halation::HALATION_TARGET
