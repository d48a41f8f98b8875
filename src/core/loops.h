#pragma once

// Parallel loops over items that are each only a few nanoseconds of work.
#include <iterator>
#include <numeric>
#include <vector>

#include "core/parallel.h"

namespace halation {

inline constexpr size_t items_in_a_task = 8192;

void for_each_index(size_t count, const auto& visit) {
    parallel_ranges(count, items_in_a_task, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) visit(i);
    });
}

// Joins what of_range(begin, end) gives for each range of `grain` items, in their order: so the bits are the
// same at any thread count.
template <class T>
[[nodiscard]] T reduce_ranges(size_t count, size_t grain, const auto& of_range, const auto& join) {
    if (count <= grain) return of_range(size_t{0}, count);
    std::vector<T> parts((count + grain - 1) / grain);
    parallel_ranges(count, grain,
                    [&](size_t begin, size_t end) { parts[begin / grain] = of_range(begin, end); });
    return std::accumulate(parts.begin() + 1, parts.end(), parts.front(), join);
}

[[nodiscard]] double sum_over(size_t count, const auto& term) {
    const auto add_up = [&](size_t begin, size_t end) {
        double sum = 0;
        for (size_t i = begin; i < end; ++i) sum += term(i);
        return sum;
    };
    return reduce_ranges<double>(count, items_in_a_task, add_up, std::plus());
}

// What fill(begin, end, list) adds for each range of `grain` items, in their order.
template <class T>
[[nodiscard]] std::vector<T> collect_ranges(size_t count, size_t grain, const auto& fill) {
    std::vector<std::vector<T>> parts(count / grain + 1);
    parallel_ranges(count, grain, [&](size_t begin, size_t end) {
        std::vector<T> part;  // Neighbours in `parts` would share a cache line.
        fill(begin, end, part);
        parts[begin / grain] = std::move(part);
    });
    if (count <= grain) return std::move(parts[0]);
    size_t total = 0;
    for (const std::vector<T>& part : parts) total += part.size();
    std::vector<T> all;
    all.reserve(total);
    for (std::vector<T>& part : parts)
        all.insert(all.end(), std::move_iterator(part.begin()), std::move_iterator(part.end()));
    return all;
}

}  // namespace halation
