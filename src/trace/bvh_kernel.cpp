#include <halation/error.h>

#include "core/lanes.h"
#include "trace/accelerator.h"

namespace halation::HALATION_TARGET {

std::unique_ptr<Accelerator> make_bvh(const Stage& /*stage*/, std::span<const int32_t> /*instances*/,
                                      Accel /*split*/) {
    throw Error("this build traces rays with Embree only");
}

}  // namespace halation::HALATION_TARGET
