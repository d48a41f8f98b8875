#pragma once

#include <halation/math.h>

#include <numeric>
#include <vector>

#include "core/parallel.h"

namespace halation::structure {

// A vector at each node. The fourth part is 0, and lets a node be read with one instruction.
using Nodal = std::vector<Vec4f>;

inline constexpr size_t nodes_in_a_task = 8192;

void for_each_index(size_t count, const auto& visit) {
    parallel_ranges(count, nodes_in_a_task, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) visit(i);
    });
}

// The same bits at any thread count.
[[nodiscard]] double sum_over(size_t count, const auto& term) {
    std::vector<double> sums(count / nodes_in_a_task + 1);
    parallel_ranges(count, nodes_in_a_task, [&](size_t begin, size_t end) {
        double sum = 0;
        for (size_t i = begin; i < end; ++i) sum += term(i);
        sums[begin / nodes_in_a_task] = sum;
    });
    return std::accumulate(sums.begin(), sums.end(), 0.0);
}

}  // namespace halation::structure
