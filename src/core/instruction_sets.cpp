#include "core/instruction_sets.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>

namespace halation {

bool is_allowed(std::string_view instruction_set) {
    constexpr std::array<std::string_view, 4> best_first{"avx512", "avx2", "sse4", "scalar"};
    const char* given = std::getenv("HALATION_INSTRUCTIONS");
    if (given == nullptr || *given == 0) return true;
    const auto* best = std::ranges::find(best_first, given);
    if (best == best_first.end())
        throw Error(
            fmt::format("HALATION_INSTRUCTIONS must be {}, not '{}'", fmt::join(best_first, "|"), given));
    return std::ranges::find(best_first, instruction_set) >= best;
}

}  // namespace halation
