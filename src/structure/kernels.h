#pragma once

#include <cstdint>

#include "core/instruction_sets.h"
#include "structure/element.h"

namespace halation {

namespace structure {

// An Elements and its Lattice, as plain pointers.
struct CellArrays {
    size_t stride;  // From one corner, or one part of a quaternion, to the next.
    const int32_t* corners;
    const float* moduli;
    const float* turns;  // Null if they are not corotated.
    const Blocks<float>* blocks;
    Vec3f cell;
};

}  // namespace structure

// Each works on the cells from `begin` to `end`, and adds to `sums`. See structure/elements.h.
struct StructureKernels {
    void (*add_product)(const structure::CellArrays&, size_t begin, size_t end, const Vec4f* moves,
                        float scale, Vec4f* sums);
    void (*add_forces)(const structure::CellArrays&, size_t begin, size_t end, const Vec4f* positions,
                       float* turns, Vec4f* sums);
};

}  // namespace halation
