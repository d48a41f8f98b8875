#include "render/kernels.h"

#include <halation/error.h>

#include <vector>

// The build writes instruction_sets.inc: one HALATION_SET(name, can this processor run it) for each.
#define HALATION_SET(name, runs) extern "C" const halation::Kernels halation_kernels_##name;
#include "instruction_sets.inc"
#undef HALATION_SET

namespace halation {

std::span<const InstructionSet> instruction_sets() {
    static const std::vector<InstructionSet> usable = [] {
        std::vector<InstructionSet> sets;
#define HALATION_SET(name, runs) \
    if (runs) sets.push_back({#name, &halation_kernels_##name});
#include "instruction_sets.inc"
#undef HALATION_SET
        if (sets.empty()) throw Error("this build needs an instruction set that the processor lacks");
        return sets;
    }();
    return usable;
}

}  // namespace halation
