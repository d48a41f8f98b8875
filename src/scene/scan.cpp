#include "scene/scan.h"

#include <cmath>

#include "core/parallel.h"

namespace halation {
namespace {

template <class T, class IsBad>
std::optional<size_t> find_bad(std::span<const T> values, IsBad is_bad) {
    constexpr size_t grain = 1 << 18;
    // There is nearly never one, so first only count: a loop with no early exit is vectorised.
    std::vector<uint32_t> counts(values.size() / grain + 1);
    parallel_ranges(values.size(), grain, [&](size_t begin, size_t end) {
        uint32_t count = 0;
        for (const T value : values.subspan(begin, end - begin)) count += uint32_t(is_bad(value));
        counts[begin / grain] = count;
    });
    if (std::ranges::max(counts) == 0) return std::nullopt;
    return std::ranges::find_if(values, is_bad) - values.begin();
}

}  // namespace

std::optional<size_t> find_non_finite(std::span<const float> values) {
    return find_bad(values, [](float value) { return !std::isfinite(value); });
}

std::optional<size_t> find_out_of_range(std::span<const uint32_t> indices, size_t count) {
    const auto end = uint32_t(std::min<size_t>(count, UINT32_MAX));
    return find_bad(indices, [end](uint32_t index) { return index >= end; });
}

}  // namespace halation
