#include "core/lanes.h"
#include "render/kernels.h"

namespace halation::HALATION_TARGET {

bool draw_raster_frame(const RasterFrame& frame);
std::unique_ptr<Accelerator> make_bvh(const Stage& stage, std::span<const int32_t> instances, Accel split);

// The only symbol that the rest of the program can see of this instruction set's code.
extern "C" const Kernels HALATION_TABLE{.draw_raster_frame = draw_raster_frame, .make_bvh = make_bvh};

}  // namespace halation::HALATION_TARGET
