#include "trace/accelerator.h"

#include "core/parallel.h"
#include "trace/embree.h"
#include "trace/subdivision.h"

namespace halation {

std::unique_ptr<Accelerator> make_accelerator(Accel kind, const Stage& stage,
                                              std::span<const int32_t> instances, MakeBvh make_bvh) {
    if (kind == Accel::embree && avoids_tbb()) kind = Accel::bvh;
    switch (kind) {
        case Accel::embree: return make_embree(stage, assemble(stage, instances));
        case Accel::bvh:
        case Accel::bvh_median: return make_bvh(stage, instances, kind);
        case Accel::kd: return make_kd_tree(flatten(stage, instances));
        case Accel::bsp: return make_bsp_tree(flatten(stage, instances));
        case Accel::octree: return make_octree(flatten(stage, instances));
        case Accel::grid: return make_grid(flatten(stage, instances));
    }
    throw std::invalid_argument("there is no such accelerator");
}

}  // namespace halation
