#include "core/lanes.h"
#include "render/kernels.h"

namespace halation::HALATION_TARGET {

bool draw_raster_frame(const RasterFrame& frame);

// The only symbol that the rest of the program can see of this instruction set's code.
extern "C" const Kernels HALATION_TABLE{.draw_raster_frame = draw_raster_frame};

}  // namespace halation::HALATION_TARGET
