#pragma once

#include "trace/accelerator.h"

namespace halation {

struct LightRays;
class Lighting;

// What the radiosity method needs of the kernels. Its rays share the wavefront, and so are on the floor
// above.
struct LightKernels {
    MakeBvh make_bvh;
    void (*send_rays)(const Lighting&, LightRays&);
};

}  // namespace halation
