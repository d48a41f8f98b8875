#pragma once

#include <span>
#include <string_view>

#include "trace/accelerator.h"

namespace halation {

struct RasterFrame;

// The entry points of the files named *_kernel.cpp, which are compiled once for each instruction set.
struct Kernels {
    // Returns whether anything showed.
    bool (*draw_raster_frame)(const RasterFrame&);
    MakeBvh make_bvh;
};

struct InstructionSet {
    std::string_view name;
    const Kernels* kernels;
};

// Those that were built and that this processor can run, the fastest first. There is at least one.
[[nodiscard]] std::span<const InstructionSet> instruction_sets();

}  // namespace halation
