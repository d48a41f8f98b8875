// In place of gpu.cu.
#ifndef HALATION_CUDA
#include <halation/error.h>

#include "cuda/processor.h"

namespace halation {

std::unique_ptr<Processor> open_gpu() {
    throw Error(
        "device cuda needs a build with CUDA, and this one has none; configure it with -DHALATION_CUDA=ON");
}

}  // namespace halation
#endif
