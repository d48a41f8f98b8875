#include "trace/accelerator.h"

#include "trace/embree.h"

namespace halation {

std::unique_ptr<Accelerator> make_accelerator(Accel kind, const Stage& stage,
                                              std::span<const int32_t> instances, MakeBvh make_bvh) {
    if (kind == Accel::embree) return make_embree(stage, assemble(stage, instances));
    return make_bvh(stage, instances, kind);
}

}  // namespace halation
